"""The formats in which people write tasks, each with its reader and its writer. These are pure functions over text."""
