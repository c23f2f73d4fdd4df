"""Connecting a harness to `wtodo hook`, and taking that out again without a trace."""
