"""What holds at almost all values, from exact arithmetic at random points."""
