"""`search`: the answer is in `view.py`, and the finding of hits in `hits.py`."""
