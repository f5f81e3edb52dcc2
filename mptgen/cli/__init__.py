"""The command line: options in, a call to `mptgen.api`, a result out."""
