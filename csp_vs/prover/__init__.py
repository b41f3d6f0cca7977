"""What a verdict need not trust: splitting a proof, running it and writing it down."""
