"""The types that every layer shares. Nothing here loads a numeric library."""
