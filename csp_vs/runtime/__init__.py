"""How work is run: time limits, compiled kernels, processes, progress and safe writing."""
