"""Model files as checked records. Model text is parsed here and never evaluated."""
