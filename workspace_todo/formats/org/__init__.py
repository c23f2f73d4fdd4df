"""Emacs's Org mode."""
