"""A study that is yet to be run, for `simulate`, `recover` and `power`."""
