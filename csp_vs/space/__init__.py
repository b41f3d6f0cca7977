"""Version spaces: one interface, and one file for each case. No files are read, no text made."""
