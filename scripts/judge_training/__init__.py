"""Trains the judge on the examples in Training/. See Training/README.md."""
