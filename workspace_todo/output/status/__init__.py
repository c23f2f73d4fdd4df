"""`status`: the answer is in `view.py`, the top of its page in `today.py`, and the rest in `progress.py`."""
