"""What can be done to tasks and to a workspace: one definition for every front end."""
