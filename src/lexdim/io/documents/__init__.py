"""The prose of documents. Each paragraph is one line, and blank lines part them."""
