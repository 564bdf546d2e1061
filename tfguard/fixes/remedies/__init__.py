"""Turns each kind of remedy into candidate edits."""
