"""The Python interface: Collection, Model and Findings."""
