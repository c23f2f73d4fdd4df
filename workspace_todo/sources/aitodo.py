"""ai-todo's state beside a TODO.md: its serial, its checksum, and its copy of the last accepted text."""

import os
import re

from workspace_todo.errors import Conflict
from workspace_todo.model import MAX_BYTES
from workspace_todo.storage.files import read_regular
from workspace_todo.storage.journal import Write

# The first that exists is the one ai-todo uses. Making the new one beside the old would block its migration.
_SERIAL_IN = {".ai-todo": ".ai-todo.serial", ".todo.ai": ".todo.ai.serial"}
_TAMPER_PROOF = rb"(?im)^security:(?:[^\n]*+\n(?=[ \t#\r\n]))*?[^\n#]*?tamper_proof:[ \t]*+(?:true|yes|on)\b"


class AiTodoState:
    def __init__(self, folder: str) -> None:
        self.folder = folder
        self.archives = os.path.join(folder, "archives")
        self._serial = os.path.join(folder, _SERIAL_IN[os.path.basename(folder)])
        self._checksum = os.path.join(folder, "state", "checksum")
        self._copy = os.path.join(folder, "state", "TODO.md")

    def serial(self) -> int:
        """The last root number issued."""
        digits = (_read(self._serial) or b"").strip()
        return int(digits) if digits.isdigit() and len(digits) <= 18 else 0

    def check_untampered(self, path: str, data: bytes) -> None:
        """Refreshing a checksum that already differs would approve someone else's edit."""
        stored = _read(self._checksum)
        enforced = re.search(_TAMPER_PROOF, _read(os.path.join(self.folder, "config.yaml")) or b"")
        if enforced and stored and stored.strip() != checksum_of(data):
            raise Conflict(
                f"{path} was edited outside ai-todo, whose tamper_proof setting is on",
                "Review it with `ai-todo tamper diff`, then run `ai-todo tamper accept REASON`.",
            )

    def writes_for(self, data: bytes, highest_root: int) -> list[Write]:
        """What must change along with the TODO.md, for ai-todo to take it as its own."""
        wanted = {}
        if os.path.exists(self._checksum):
            wanted = {self._checksum: checksum_of(data) + b"\n", self._copy: data}
        if highest_root > self.serial():
            wanted[self._serial] = str(highest_root).encode()
        # A link here could lead anywhere, and ai-todo makes none.
        return [Write(path, new, _read(path)) for path, new in wanted.items() if os.path.realpath(path) == path]


def ai_todo_state(todo_file: str) -> AiTodoState | None:
    folder, name = os.path.split(todo_file)
    if name.lower() != "todo.md":
        return None
    candidates = (os.path.join(folder, state) for state in _SERIAL_IN)
    return next((AiTodoState(path) for path in candidates if os.path.isdir(path)), None)


def checksum_of(data: bytes) -> bytes:
    from hashlib import sha256

    return sha256(data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")).hexdigest().encode()


def _read(path: str) -> bytes | None:
    return read_regular(path, MAX_BYTES)
