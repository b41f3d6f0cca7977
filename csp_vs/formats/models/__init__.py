"""Models that outlive their examples: made small, written as JSON, and read back."""
