"""Edits as bytes, and the patch that holds them."""
