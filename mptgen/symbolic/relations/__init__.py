"""Whether one model lies within another: mappings that show it, and laws that refute it."""
