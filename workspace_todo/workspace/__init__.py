"""Which repos make up a workspace, and the context of one request to it."""
