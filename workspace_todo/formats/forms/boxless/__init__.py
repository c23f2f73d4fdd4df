"""Which rows, headings, bullets or lines are the tasks of a Markdown file that has no box. Begin at `choose`."""
