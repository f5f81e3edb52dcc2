"""From a frozen model to a standalone numpy module."""
