"""Text into tokens and sentences, with exact offsets."""
