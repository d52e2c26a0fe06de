"""How a check fails."""


class Rejected(Exception):
    """The proof does not show the claim. The message says where it goes wrong."""


class RejectedLemma(Rejected):
    """The fault is in the certificate of a theorem that the proof cites."""
