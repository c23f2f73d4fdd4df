import json
import os
import subprocess
import sys

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.agent import Agent, two_repos
from tests.support import Space, snapshot
from tests.systems import posix_only
from workspace_todo.agents.harnesses.install.jsontext import JsonText
from workspace_todo.agents.harnesses.install.targets import TARGETS
from workspace_todo.output.doctor.integrations import examine_integrations

SETTINGS = {
    "claude": ".claude/settings.json",
    "codex": ".codex/hooks.json",
    "gemini": ".gemini/settings.json",
    "cursor": ".cursor/hooks.json",
}
JSON_TEXT = st.sampled_from(["", "a", '"', "],", "\\", "}é"])
THEIRS = {"matcher": "startup", "hooks": [{"type": "command", "command": "my-wtodo hook claude"}]}
THEIR_SETTINGS = {"model": "größer", "hooks": {"SessionStart": [THEIRS], "Notification": [THEIRS]}, "n": [1.0, 2]}


@pytest.fixture(autouse=True)
def wtodo_on_path(monkeypatch):
    monkeypatch.setenv("PATH", f"{os.path.dirname(sys.executable)}{os.pathsep}{os.environ['PATH']}")


def put(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def actions(answer):
    return {file["action"] for file in answer["files"]}


def problems(space):
    findings = examine_integrations(space.context().workspace)
    return "\n".join(f"{finding.message}. {finding.remedy}" for finding in findings)


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("scope", [[], ["--global"]], ids=["workspace", "home"])
def test_install_twice_and_uninstall(space, home, target, scope):
    two_repos(space)
    written, untouched = (home, space.root) if scope else (space.root, home)
    before = {folder: snapshot(folder) for folder in (written, untouched)}
    names = {path.name for path in written.iterdir()}
    assert "+++ " in space.ok("install", target, "--dry-run", *scope)["files"][0]["diff"]
    assert snapshot(written) == before[written]
    assert actions(space.ok("install", target, *scope, cwd="api")) == {"created"}
    installed = snapshot(written)
    assert snapshot(untouched) == before[untouched]
    assert {name for name in installed if name.startswith(("api", "web"))} <= before[written].keys()
    assert actions(space.ok("install", target, *scope)) == {"unchanged"}
    space.ok("uninstall", target, "--dry-run", *scope)
    assert snapshot(written) == installed != before[written]
    assert actions(space.ok("uninstall", target, *scope)) == {"removed"}
    assert snapshot(written) == before[written]
    assert {path.name for path in written.iterdir()} - {".wtodo"} == names
    assert "is not installed" in space.run("uninstall", target, *scope).out


@posix_only
@pytest.mark.parametrize("harness", SETTINGS)
def test_the_installed_command_answers_from_inside_a_member_repo(space, home, harness):
    two_repos(space).ok("install", harness, "--global")
    agent = Agent(space, harness, cwd="api")
    (entry,) = json.loads((home / SETTINGS[harness]).read_text())["hooks"][agent.payload("start")["hook_event_name"]]
    assert "matcher" not in entry
    line = entry.get("hooks", [entry])[0]["command"]
    event = json.dumps(agent.payload("start"))
    assert "api#1" in subprocess.check_output(["/bin/sh", "-c", line], input=event, text=True, env={"HOME": str(home)})


def lines_in(path):
    entries = [entry for entries in json.loads(path.read_text())["hooks"].values() for entry in entries]
    return {entry.get("hooks", [entry])[0]["command"] for entry in entries}


@posix_only
@pytest.mark.parametrize("harness", [*SETTINGS, "copilot"])
@pytest.mark.parametrize("script", [None, "#!/gone/python\n", "#!/bin/sh\nexit 2\n"], ids=["gone", "stale", "broken"])
def test_a_hook_exits_0_and_says_nothing_where_wtodo_cannot_run(space, tmp_path, harness, script):
    (file,) = space.ok("install", harness)["files"]
    (line,) = lines_in(space.root / file["path"])
    if script:
        put(tmp_path / "bin" / "wtodo", script).chmod(0o755)
    line = line.replace(os.path.dirname(sys.executable), str(tmp_path / "bin"))
    ended = subprocess.run(["/bin/sh", "-c", line], input=b"{}", capture_output=True, env={}, check=False)
    assert ended.returncode == 0
    assert ended.stdout == b""


@posix_only
@pytest.mark.parametrize("harness", ["cursor", "claude"])
def test_a_line_that_cursor_runs_reads_its_event_from_a_here_document(space, home, harness):
    two_repos(space).ok("install", harness)
    (line,) = lines_in(space.root / SETTINGS[harness])
    script = f"{line} <<'END'\n{json.dumps(Agent(space, harness).payload('start'))}\nEND"
    assert "api#1" in subprocess.check_output(["/bin/sh", "-c", script], input="", text=True, env={"HOME": str(home)})


@posix_only
def test_doctor_says_to_install_again_over_a_line_that_can_fail(space):
    space.ok("install", "codex")
    path = space.root / SETTINGS["codex"]
    current = path.read_text()
    path.write_text(current.replace(" || exit 0", ""))
    assert problems(space) == "the codex integration is incomplete or out of date. Run `wtodo install codex`."
    space.ok("install", "codex")
    assert path.read_text() == current


@posix_only
def test_where_wtodo_is_on_path_for_good_the_settings_can_be_shared(space, tmp_path, monkeypatch):
    (tmp_path / "wtodo").symlink_to(os.path.join(os.path.dirname(sys.executable), "wtodo"))
    space.ok("install", "claude")
    monkeypatch.setenv("PATH", str(tmp_path))
    space.ok("install", "claude")
    hooks = json.loads((space.root / SETTINGS["claude"]).read_text())["hooks"]
    assert [handler["command"] for entry in hooks["Stop"] for handler in entry["hooks"]] == [
        "{ wtodo hook claude; exit 0; }"
    ]


@pytest.mark.parametrize(
    "original",
    [
        json.dumps(THEIR_SETTINGS, ensure_ascii=False).encode(),
        json.dumps(THEIR_SETTINGS, indent=4).encode() + b"\n",
        json.dumps(THEIR_SETTINGS, indent="\t").replace("\n", "\r\n").encode("utf-8-sig"),
        json.dumps(THEIR_SETTINGS, indent=2).encode("utf-16"),
        b'{"hooks": {"Stop": []}}',
        b'{ "hooks": { } }',
        b"{}",
        b"",
    ],
    ids=range(8),
)
def test_other_settings_are_kept_to_the_byte(space, original):
    path = put(space.root / SETTINGS["claude"], original)
    assert "+" in space.run("install", "claude").out
    before, after = json.loads(original or "{}"), json.loads(path.read_bytes())
    assert after | {"hooks": None} == before | {"hooks": None}
    assert all(after["hooks"][event][: len(kept)] == kept for event, kept in before.get("hooks", {}).items())
    assert " hook claude; exit 0" in after["hooks"]["PreCompact"][0]["hooks"][0]["command"]
    space.ok("uninstall", "claude")
    assert path.read_bytes() == original


def test_what_was_added_later_outlives_the_uninstall(space):
    space.ok("install", "claude")
    settings = json.loads((path := space.root / SETTINGS["claude"]).read_text())
    settings["hooks"]["Stop"][0]["hooks"] += THEIRS["hooks"]
    settings["hooks"]["SessionEnd"] += [THEIRS]
    path.write_text(json.dumps(settings | {"model": "x"}, indent=2))
    space.ok("uninstall", "claude")
    kept = {"hooks": {"Stop": [{"hooks": THEIRS["hooks"]}], "SessionEnd": [THEIRS]}, "model": "x"}
    assert path.read_text() == json.dumps(kept, indent=2)


def commands(path, event):
    return [handler["command"] for entry in json.loads(path.read_text())["hooks"][event] for handler in entry["hooks"]]


def on_stop(space, line):
    settings = {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": line}]}]}}
    return put(space.root / SETTINGS["codex"], json.dumps(settings))


@pytest.mark.parametrize(
    ("line", "count"),
    [
        ("notify-send done; wtodo hook codex", 1),
        ("true&&/bin/wtodo hook codex", 1),
        ("log\nwtodo hook codex", 1),
        ("tee log | wtodo hook codex", 1),
        ("uv run wtodo hook codex", 1),
        ("wtodo hook codex 2>/dev/null || true", 1),
        ("sh -c 'wtodo hook codex'", 1),
        ('"$(pick)/wtodo" hook codex', 1),
        ("wtodo --root /x hook codex", 1),
        ("echo wtodo hook codex", 2),
        ("wtodo hook claude", 2),
    ],
)
def test_a_users_own_line_is_left_alone_and_not_doubled(space, line, count):
    path = on_stop(space, line)
    original = path.read_text()
    space.ok("install", "codex")
    assert commands(path, "Stop")[0] == line
    assert len(commands(path, "Stop")) == count
    assert problems(space) == ""
    assert actions(space.ok("install", "codex")) == {"unchanged"}
    space.ok("uninstall", "codex")
    assert path.read_text() == original
    assert problems(space) == ""


@pytest.mark.parametrize("program", ["wtodo", "'/old place/wtodo'", "/old/python -P -m workspace_todo"])
def test_variables_before_our_line_outlive_a_reinstall(space, program):
    variables = 'WTODO_AGENT=codex NOTE="a; $HOME" '
    path = on_stop(space, f"{variables}{program} hook codex")
    space.ok("install", "codex")
    assert commands(path, "Stop") == [variables + commands(path, "SessionStart")[0]]
    assert actions(space.ok("install", "codex")) == {"unchanged"}


@pytest.mark.parametrize("scope", [[], ["--global"]], ids=["workspace", "home"])
@pytest.mark.parametrize(("target", "folder"), [("gemini", ".gemini"), ("pi", ".pi")])
def test_a_folder_that_was_there_before_stays(space, home, target, folder, scope):
    theirs = put((home if scope else space.root) / folder / "theirs", "")
    for _ in range(2):  # emptied after the install, and then empty from the start
        space.ok("install", target, *scope)
        theirs.unlink(missing_ok=True)
        space.ok("uninstall", target, *scope)
        assert list(theirs.parent.iterdir()) == []


@pytest.mark.parametrize(("opening", "closing"), [("```md", "```"), ("~~~", "~~~~"), ("````\n```", "```\n````")])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_markers_in_a_code_fence_are_only_an_example(space, opening, closing, newline):
    example = f"- ```\n  x\n  ```\n\n{opening}\n<!-- wtodo:begin v1 -->\nmine\n<!-- wtodo:end -->\n{closing}\n"
    path = put(space.root / "AGENTS.md", original := example.replace("\n", newline).encode())
    assert space.ok("uninstall", "agents-md")["files"] == []
    space.ok("install", "agents-md")
    assert path.read_bytes().startswith(original + f"{newline}<!-- wtodo:begin".encode())
    assert actions(space.ok("install", "agents-md")) == {"unchanged"}
    space.ok("uninstall", "agents-md")
    assert path.read_bytes() == original


def test_geminis_comments_are_kept(space):
    original = '// mine\n{\n  "url": "http://x/*", /* why, */\n  "hooks": { // none yet\n  } // last\n}\n'
    path = put(space.root / SETTINGS["gemini"], original)
    space.ok("install", "gemini")
    (entry,) = JsonText(path.read_text(), comments=True).value["hooks"]["PreCompress"]
    assert entry["hooks"][0]["timeout"] == 15_000
    assert all(comment in path.read_text() for comment in ("// mine", "/* why, */", "// none yet", "// last"))
    space.ok("uninstall", "gemini")
    assert path.read_text() == original


@posix_only
def test_a_linked_settings_file_stays_a_link(space, home):
    real = put(home / "dotfiles" / "claude.json", "{}")
    (home / ".claude").mkdir()
    (home / SETTINGS["claude"]).symlink_to(real)
    space.ok("install", "claude", "--global")
    assert "hook claude" in real.read_text()
    space.ok("uninstall", "claude", "--global")
    assert (home / SETTINGS["claude"]).is_symlink()
    assert real.read_text() == "{}"


@settings(max_examples=20)
@given(st.dictionaries(JSON_TEXT, st.lists(JSON_TEXT, max_size=3), min_size=1), st.sampled_from([None, 0, 3]))
def test_removing_undoes_appending(document, indent):
    text = JsonText(original := json.dumps(document, indent=indent))
    for key, items in document.items():
        text.append((key,), {"a": [1]})
        assert text.value == document | {key: [*items, {"a": [1]}]}
        text.remove((key, len(items)))
        assert text.text == original


@pytest.mark.parametrize(
    ("target", "name", "content", "cause"),
    [
        ("claude", SETTINGS["claude"], '{\n"a": 1,,\n}', "line 2 is not valid JSON"),
        ("claude", SETTINGS["claude"], "// comment\n{}", "line 1 is not valid JSON"),
        ("codex", SETTINGS["codex"], "[]", "not an object"),
        ("cursor", SETTINGS["cursor"], '{"hooks": {"sessionStart": {}}}', "a list for each event"),
        ("gemini", SETTINGS["gemini"], "[" * 100_000, "nested too deeply"),
        ("gemini", SETTINGS["gemini"], "\0", "NUL"),
        ("pi", ".pi/extensions/wtodo/index.js", "// my own", "wtodo did not write it"),
        ("agents-md", "AGENTS.md", "<!-- wtodo:begin v1 -->\nmine", "markers"),
        ("agents-md", "AGENTS.md", "<!-- wtodo:begin v2 -->\n<!-- wtodo:end -->", "newer wtodo"),
        ("agents-md", "AGENTS.md", "```\nmine\n", "never closed"),
    ],
    ids=range(10),
)
def test_a_file_that_is_not_understood_is_refused(space, target, name, content, cause):
    path, before = put(space.root / name, content), snapshot(space.root)
    error = space.fails("install", target)
    assert error["code"] == "refused"
    assert error["message"].startswith(f"{path}: ")
    assert cause in error["message"]
    assert snapshot(space.root) == before


@pytest.mark.parametrize("original", ["# Mine\n", "# Mine", "# Mine\r\n\r\ntext\r\n", "\ufeff# Mine\n\n", ""])
def test_agents_md_keeps_the_rest(space, original):
    path = put(space.root / "AGENTS.md", original)
    space.ok("install", "agents-md")
    text = path.read_bytes().decode()
    assert text.startswith(original)
    assert "wtodo brief REF" in text
    assert text.count("\r\n") in (0, text.count("\n"))
    path.write_bytes(text.replace("Plan in one call", "Plan later").encode())
    assert "out of date" in problems(space)
    space.ok("install", "agents-md")
    assert path.read_bytes().decode() == text
    space.ok("uninstall", "agents-md")
    assert path.read_bytes().decode() == original


def test_a_global_install_follows_the_harnesss_own_folder(tmp_path, home, monkeypatch):
    monkeypatch.setenv("CODEX_HOME", str(tmp_path / "codex"))
    nowhere = Space(tmp_path / "nowhere", config=None)
    assert "wtodo init" in nowhere.fails("install", "codex")["message"]
    nowhere.ok("install", "codex", "--global")
    nowhere.ok("install", "agents-md", "--global")
    assert sorted(snapshot(tmp_path / "codex")) == ["AGENTS.md", "hooks.json"]


def test_consent_is_asked_for_and_not_given(space, home):
    config = put(
        home / ".openclaw/openclaw.json", "{plugins: {entries: {other: {hooks: {allowConversationAccess: true}}}}}"
    )
    before = snapshot(home)
    assert "allowConversationAccess true" in space.run("install", "openclaw").out
    assert snapshot(home) == before
    assert "no brief reaches the model" in problems(space)
    config.write_text(config.read_text().replace("other: {", "wtodo: {config: {}, "))
    assert problems(space) == ""
    assert "/hooks" in space.run("install", "codex").out


@posix_only
@pytest.mark.parametrize(
    ("target", "name", "old", "new", "problem"),
    [
        ("claude", SETTINGS["claude"], "/wtodo hook", "/gone/wtodo hook", "which is not there. Run `wtodo install c"),
        ("claude", SETTINGS["claude"], "PreCompact", "Renamed", "incomplete or out of date"),
        ("claude", SETTINGS["claude"], '{\n  "hooks"', '{"disableAllHooks": true, "hooks"', "`disableAllHooks` turns"),
        ("gemini", SETTINGS["gemini"], "]", "", "cannot work: line"),
        ("pi", ".pi/extensions/wtodo/wtodo.json", '/wtodo"', '/gone"', "which is not there"),
        ("pi", ".pi/extensions/wtodo/index.js", "session_compact", "older", "incomplete or out of date"),
    ],
)
def test_doctor_finds_an_install_that_cannot_work(space, target, name, old, new, problem):
    space.ok("install", target)
    assert problems(space) == ""
    put(space.root / name, (space.root / name).read_text().replace(old, new))
    assert problem in problems(space)


def test_doctor_finds_hooks_that_run_twice_and_a_missing_command(space, monkeypatch):
    space.ok("install", "cursor")
    space.ok("install", "cursor", "--global")
    monkeypatch.setenv("PATH", "")
    assert "each runs twice" in problems(space)
    assert "not on PATH" in problems(space)


@posix_only
def test_with_no_target_it_lists_what_is_found_and_installed(space, home, tmp_path, monkeypatch):
    put(tmp_path / "bin" / "opencode", "").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    space.ok("install", "codex", "--global")
    space.ok("install", "codex")
    space.ok("install", "skill")
    before = snapshot(home)
    rows = {row["target"]: (row["found"], row["installed"]) for row in space.ok("install")["targets"]}
    assert [rows[name] for name in ("codex", "opencode", "pi", "skill")] == [
        (True, ["global", "workspace"]),
        (True, []),
        (False, []),
        (None, ["workspace"]),
    ]
    lines = [" ".join(line.split()) for line in space.run("install").out.splitlines()]
    assert lines[:2] == ["codex installed: global, workspace", "opencode not installed"]
    assert "Not found on this machine: openclaw, pi, claude, gemini, cursor, copilot." in lines
    assert snapshot(home) == before
    outside = Space(tmp_path / "nowhere", config=None).ok("install")["targets"]
    assert [row["installed"] for row in outside if row["installed"]] == [["global"]]


def test_the_skill_has_the_front_matter_that_harnesses_read_and_is_kept_current(space):
    space.ok("install", "skill")
    shared, claudes = (space.root / folder / "skills/wtodo/SKILL.md" for folder in (".agents", ".claude"))
    front = yaml.safe_load(shared.read_text().split("---\n")[1])
    assert front["name"] == "wtodo"
    assert 0 < len(front["description"]) <= 1024
    assert claudes.read_text() == shared.read_text()
    claudes.write_text(claudes.read_text().replace("Plan in one call", "Plan later"))
    assert "wtodo's skill is out of date" in problems(space)
    shared.write_text("my own")
    assert "wtodo did not write it" in space.fails("install", "skill")["message"]
