"""Objects that are destroyed and created again under another address."""
