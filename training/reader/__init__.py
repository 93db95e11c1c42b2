"""The recipes for the large reader, and for the fast one that it teaches."""
