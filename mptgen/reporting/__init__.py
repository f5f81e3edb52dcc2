"""Plots of fits, and the report that gathers a study's results on one page."""
