"""The values that a model allows: its constraints, and the chart that maps a box onto them."""
