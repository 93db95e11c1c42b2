"""A module for each corpus format, which streams a file into TOKENS."""
