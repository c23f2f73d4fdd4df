"""The task lists of spec-kit, Kiro and OpenSpec."""
