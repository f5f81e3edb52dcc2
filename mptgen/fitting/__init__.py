"""One batched solver for every model and both losses. Problems lie along the last axis."""
