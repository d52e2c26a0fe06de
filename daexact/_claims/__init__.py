"""The claim language: its syntax tree, parser, built-ins and evaluator."""
