"""From a spec's records to one frozen model of sympy expressions, and mathematics on it."""
