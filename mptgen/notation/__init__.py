"""A model's mathematics as people read it: equations, derivations and diagrams."""
