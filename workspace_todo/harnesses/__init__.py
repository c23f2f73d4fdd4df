"""Each harness's dialect: `read` turns its payload into an Event, and `answer` turns a Reply into its output."""
