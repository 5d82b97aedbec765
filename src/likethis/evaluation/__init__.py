"""Score methods against labelled documents."""
