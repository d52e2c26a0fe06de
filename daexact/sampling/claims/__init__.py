"""Reading a claim on samples."""
