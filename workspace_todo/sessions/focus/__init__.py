"""What a caller is working on, and what it should take up next."""
