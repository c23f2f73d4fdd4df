"""The agent harnesses: a file for each, and the installer that they share."""
