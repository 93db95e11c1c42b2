"""The fitted estimators."""
