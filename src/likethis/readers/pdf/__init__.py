"""PDF: from characters on pages to paragraphs in reading order, and back."""
