"""`wtodo hook`: what wtodo does on each event of a harness."""
