"""What every verdict shares: its name, its scope, and the opening of its result."""
