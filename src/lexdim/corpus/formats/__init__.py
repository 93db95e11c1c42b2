"""A module for each corpus format, which turns it into TOKENS."""
