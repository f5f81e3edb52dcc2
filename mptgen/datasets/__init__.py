"""People's answers, from files to arrays."""
