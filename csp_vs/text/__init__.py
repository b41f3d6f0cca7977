"""Cells as people write them, and their text as we show it."""
