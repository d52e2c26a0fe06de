"""The claim language: its surface tree, and the core that every back end reads."""
