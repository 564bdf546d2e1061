"""Plans a patched copy, and holds that plan against the user's own."""
