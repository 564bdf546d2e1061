"""Past revisions of the sources, read from git, and what they say about who asked for a change."""
