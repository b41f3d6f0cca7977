"""Writing: text, JSON, pictures and formulas, in which users' text always stays text."""
