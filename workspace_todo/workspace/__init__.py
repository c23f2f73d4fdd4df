"""Which repos make up a workspace: config, discovery, the meta-TODO and git."""
