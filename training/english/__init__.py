"""The table of English word forms."""
