"""Files and data frames as named columns of text."""
