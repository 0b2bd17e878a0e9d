"""Compiled building and absorption, for what is too large for NumPy. Importing loads numba."""
