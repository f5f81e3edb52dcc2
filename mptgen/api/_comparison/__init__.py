"""Models side by side: on the same answers, and whether one lies within another."""
