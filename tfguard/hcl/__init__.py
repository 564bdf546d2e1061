"""The user's HCL as modules, blocks and expressions, with their byte spans."""
