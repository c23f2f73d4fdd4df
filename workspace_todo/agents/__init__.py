"""What wtodo does for agents: the harnesses, their hooks, the brief, and what an agent writes down."""
