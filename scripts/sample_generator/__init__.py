"""Writes the sample containers of an imaginary banking app."""
