"""plan, apply and destroy around the real binary."""
