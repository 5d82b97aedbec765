"""Learning from examples, and applying what was learned to shards."""
