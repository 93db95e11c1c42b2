"""Raw or tagged text to TOKENS."""
