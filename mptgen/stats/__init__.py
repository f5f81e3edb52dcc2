"""Statistics on fits, for any model."""
