"""What a person taught, kept in one file, and what follows from it."""
