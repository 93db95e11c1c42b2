"""The public object and functions."""
