"""Finding and opening files; documents and tables, in and out; safe writing."""
