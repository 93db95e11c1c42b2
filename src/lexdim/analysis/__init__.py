"""The tables that callers get, their columns, and explanations."""
