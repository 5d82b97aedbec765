"""Documents as flat arrays, ready for methods."""
