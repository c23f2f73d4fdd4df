"""The brief: what an agent with no context needs in order to carry on."""
