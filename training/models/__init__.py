"""The fitted models. Each has a `fit` that `evaluation/` can call on part of the data."""
