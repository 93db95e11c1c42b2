"""Counting a corpus: its shards, workers and checkpoints."""
