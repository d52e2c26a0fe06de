"""Reading samples from files, frames and arrays."""
