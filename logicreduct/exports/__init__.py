"""The discernibility function, written for other solvers."""
