"""How a check fails."""


class Rejected(Exception):
    """The proof does not show the claim. The message says where it goes wrong."""
