"""One module per command, holding the function of the same name. `_*` modules serve several."""
