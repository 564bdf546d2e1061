"""`ignore_changes` for downloaded modules."""
