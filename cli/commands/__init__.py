"""One command per file. The docstring of its function is its help."""
