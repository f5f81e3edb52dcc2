"""Studies: finding them and their data, their models, and fitting the one to the other."""
