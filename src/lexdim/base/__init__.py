"""Errors, array types and other small helpers, which know nothing of English."""
