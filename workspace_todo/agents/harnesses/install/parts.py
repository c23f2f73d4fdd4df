"""One file of an integration: settings with our hooks in them, AGENTS.md, or a file of our own."""

from typing import Protocol


class Part(Protocol):
    path: str

    def installed(self, text: str | None) -> str:
        """The file's text with our part in it and up to date. None stands for a missing file."""

    def removed(self, text: str) -> str | None:
        """The text without our part; None if nothing else is in it."""

    def programs(self, text: str) -> list[str]:
        """What our part, as it stands, tells the harness to run."""

    def is_current(self, text: str) -> bool:
        """Whether our part is what this version installs, apart from where wtodo is."""
