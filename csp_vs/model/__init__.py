"""The mathematics: attributes, hypotheses and problems, over points and constraints."""
