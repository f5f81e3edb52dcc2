"""Finds, caches and loads generated modules. The compiler and the fitter meet only here."""
