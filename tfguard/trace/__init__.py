"""Works expressions out, and follows a value back to where it starts."""
