"""The small grammars inside file formats."""
