"""A real Gitea on loopback, from the program that `make test-interop` installs."""

import os
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager, suppress

import httpx2

from tests.support import PROJECT

PROGRAM = PROJECT / ".peers" / "forges" / "bin" / "gitea"
PASSWORD = "made-up-1234"
_SETTINGS = """
WORK_PATH = {folder}
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = {port}
ROOT_URL = http://127.0.0.1:{port}/
DISABLE_SSH = true
OFFLINE_MODE = true
[api]
MAX_RESPONSE_ITEMS = 10
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2_v1
[cron.update_checker]
ENABLED = false
[log]
LEVEL = warn
"""


class GiteaServer:
    """It has the users sam and kim, and cuts every page to ten items."""

    def __init__(self, folder):
        assert PROGRAM.exists(), "run `make test-interop`"
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        self._http = httpx2.Client(base_url=self.url, trust_env=False, timeout=60)
        self._options = {"cwd": folder, "env": {"HOME": str(folder), "PATH": os.environ["PATH"]}}
        self._command = [PROGRAM, "-c", folder / "app.ini"]
        (folder / "app.ini").write_text(_SETTINGS.format(folder=folder, port=self.port))
        if os.getuid() == 0:
            self._leave_it_to_nobody(folder)
        self._run("migrate")
        self.tokens = {name: self._new_user(name) for name in ("sam", "kim")}
        self.start()

    def start(self):
        self._process = subprocess.Popen([*self._command, "web"], **self._options)
        while self._process.poll() is None:
            with suppress(httpx2.TransportError):
                if self._http.get("/api/healthz").is_success:
                    return
            time.sleep(0.1)
        raise AssertionError("Gitea ended as it started")

    def kill(self):
        self._process.kill()
        self._process.wait()

    @contextmanager
    def restarted_with(self, more_settings):
        path = self._command[-1]
        usual = path.read_text()
        self._restart(path, usual + more_settings)
        try:
            yield
        finally:
            self._restart(path, usual)

    def _restart(self, path, settings):
        self.kill()
        path.write_text(settings)
        self.start()

    def call(self, method, path, user="sam", **body):
        answer = self.try_to(method, path, user, **body)
        assert answer.is_success, answer.text
        return answer.json() if answer.content else None

    def try_to(self, method, path, user="sam", **body):
        headers = {"Authorization": f"token {self.tokens[user]}"}
        return self._http.request(method, f"/api/v1/{path}", json=body or None, headers=headers)

    def _leave_it_to_nobody(self, folder):
        """Gitea is not to be run as root. Another user may be unable to enter the project, so it gets a copy."""
        self._command[0] = shutil.copy(PROGRAM, folder)
        self._options |= {"user": "nobody", "group": 65534, "extra_groups": []}
        for path in (folder, folder / "app.ini"):
            shutil.chown(path, "nobody")

    def _new_user(self, name):
        account = ["--username", name, "--password", PASSWORD, "--email", f"{name}@example.com"]
        answer = self._run("admin", "user", "create", *account, "--must-change-password=false", "--access-token")
        return next(line for line in answer.splitlines() if line.startswith("Access token")).split()[-1]

    def _run(self, *arguments):
        done = subprocess.run([*self._command, *arguments], capture_output=True, text=True, **self._options)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout
