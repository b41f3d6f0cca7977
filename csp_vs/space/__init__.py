"""Version spaces as users meet them, and the questions they answer without being listed."""
