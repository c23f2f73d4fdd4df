"""Everything that `wtodo doctor` can find."""
