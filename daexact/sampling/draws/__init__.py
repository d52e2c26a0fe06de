"""What a draw can be, and tables of every sample."""
