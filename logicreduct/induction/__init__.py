"""Decision rules: learn them, apply them to new rows, and measure how well they do."""
