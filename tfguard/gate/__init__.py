"""Which findings pass, and the allows and protections that have a say in it."""
