"""TOKENS to COUNTS: tallying, adding, storing, and mapping over shards."""
