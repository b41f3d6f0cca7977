"""Questions put to a SAT solver. Nothing here imports the learner."""
