"""What findings mean: why each passage was chosen, and the themes that passages share."""
