"""What the exceptions in a stack do today."""
