"""What wtodo does and says on each kind of event."""
