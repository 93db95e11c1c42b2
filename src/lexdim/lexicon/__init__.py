"""Counts, their store, norms and the paper's measures."""
