"""The algorithms that the routes share. They weigh samples, and know nothing of results."""
