"""Seeded recipes for the files in `src/lexdim/data`."""
