"""Why an object is replaced."""
