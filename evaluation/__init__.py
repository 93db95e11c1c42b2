"""How accurate lexdim is: `python -m evaluation`."""
