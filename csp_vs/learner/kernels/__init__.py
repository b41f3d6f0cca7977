"""The searches that are compiled."""
