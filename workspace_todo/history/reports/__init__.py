"""A report on a period: what was done, what stands, and where the tasks and git disagree."""
