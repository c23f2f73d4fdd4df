"""What waits for the user: the list "Needs you". `gather.py` has a finder for each kind."""
