"""Each harness's dialect: `read` turns its payload into an HookEvent, and `answer` turns a Reply into its output."""
