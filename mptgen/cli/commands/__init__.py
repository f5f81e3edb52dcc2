"""One module per command, holding a function `command`.

Each imports its part of `mptgen.api` inside that function, so that `--help` stays quick.
"""
