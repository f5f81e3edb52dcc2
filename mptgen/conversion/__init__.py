"""Writes a model again in another format, with the same predictions."""
