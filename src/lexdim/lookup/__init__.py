"""The columns of words, pairs, score and find."""
