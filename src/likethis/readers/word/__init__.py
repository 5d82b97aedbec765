"""Word documents: the accepted text, traceable to its runs."""
