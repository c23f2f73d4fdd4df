"""`wtodo board`: the live view in a terminal, built on Textual. Nothing else imports it."""
