"""Tables and records: a document a row."""
