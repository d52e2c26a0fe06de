"""Small cases that fit a claim: drawn for tests, and searched for a counterexample."""
