"""XML and HTML: patents, articles and web pages."""
