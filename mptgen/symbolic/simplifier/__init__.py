"""The stages behind `symbolic.simplify`."""
