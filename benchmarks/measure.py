"""Timing whole processes fairly: in turns, so that a noisy moment hits every contender alike."""

import os
import resource
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path


@dataclass
class Contender:
    command: list[str | Path]
    cwd: Path | None = None
    stdin: str = ""
    environment: dict[str, str] = field(default_factory=dict)
    prepare: Callable[[], object] = lambda: None
    """Runs before each turn, untimed."""
    may_fail: bool = False
    must_change: list[Path] = field(default_factory=list)
    """Each turn must change one of these files, so that no write is timed that had nothing to do."""
    seconds: list[float] = field(default_factory=list)
    megabytes: float | None = None

    @property
    def median(self) -> float:
        return statistics.median(self.seconds)

    def ratio_to(self, other: "Contender") -> float:
        """Turn by turn. On a machine whose speed shifts, two medians may each come from a different speed."""
        return statistics.median(ours / theirs for ours, theirs in zip(self.seconds, other.seconds, strict=True))

    def run(self) -> float:
        self.prepare()
        before = [path.read_bytes() for path in self.must_change]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        started = time.perf_counter()
        with subprocess.Popen(self.command, cwd=self.cwd, env=os.environ | self.environment, **pipes) as process:
            process.stdin.write(self.stdin.encode())
            process.stdin.close()
            last = b""
            while chunk := process.stdout.read(1 << 16):
                last = chunk
            _, status, usage = os.wait4(process.pid, 0)
            elapsed = time.perf_counter() - started
            process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode and not self.may_fail:
            sys.exit(f"{self.command} failed: {last.decode()}")
        if before and before == [path.read_bytes() for path in self.must_change]:
            sys.exit(f"{self.command} changed nothing: {last.decode()}")
        # A process starts out with the peak size of the one that started it, so a smaller peak cannot be seen.
        is_its_own = usage.ru_maxrss > resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        self.megabytes = usage.ru_maxrss / (1 << (20 if sys.platform == "darwin" else 10)) if is_its_own else None
        return elapsed


def race(contenders: list[Contender], turns: int) -> None:
    for contender in contenders:
        contender.run()  # fills the caches, the system's and the program's own
    for _ in range(turns):
        for contender in contenders:
            contender.seconds.append(contender.run())
