"""What the best of all learners can guarantee, when the world may be any of several cases."""
