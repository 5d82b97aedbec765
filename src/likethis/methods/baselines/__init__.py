"""What the papers compare their methods with, and a transformer."""
