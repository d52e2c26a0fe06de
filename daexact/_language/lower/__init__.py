"""From the surface tree to the core."""
