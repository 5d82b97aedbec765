"""Scores into passages and statuses, for every method alike."""
