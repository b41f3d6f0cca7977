"""What the words mean: attributes, hypotheses and problems. Imports nothing else of ours."""
