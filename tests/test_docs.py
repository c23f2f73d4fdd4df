import json
import re
import shlex
import subprocess

import pytest

from docs.generate import GENERATED
from tests.agent import Agent
from tests.manual import blocks_of, shows
from tests.support import PROJECT, commit_all, git, make_checkout, put
from tests.systems import needs_gits_shell, posix_only

PAGES = [PROJECT / "README.md", PROJECT / "CONTRIBUTING.md", PROJECT / "CHANGELOG.md"]
PAGES += sorted((PROJECT / "docs").glob("*.md"))


@pytest.mark.parametrize("name", GENERATED)
def test_generated_docs_are_current(name):
    assert (PROJECT / "docs" / name).read_text("utf-8") == GENERATED[name](), "run `make docs`"


@posix_only
@pytest.mark.parametrize("page", ["README.md", "docs/tasks.md", "docs/agents.md", "docs/sources.md", "docs/routing.md"])
def test_examples_run_on_the_fixtures_and_print_what_they_show(demo, page):
    """In a `console` block, each line under a command must be in its output. The root stands as ~/src."""
    for repo in ("GoProX", "pion-mcp", "pi-infra"):
        make_checkout(demo.root / repo)
    blocks = re.findall(r"```console\n(.*?)```", (PROJECT / page).read_text("utf-8"), re.DOTALL)
    examples = "".join(blocks).split("$ wtodo ")[1:]
    assert examples
    for example in examples:
        command, *shown = example.replace("\\\n", "").splitlines()
        result = demo.run(*shlex.split(command.partition("  # ")[0]))
        assert result.code == 0, result.err
        printed = re.sub(r"\b[0-9]+s ago", "5m ago", result.out.replace(demo.root.as_posix(), "~/src")).splitlines()
        assert [line for line in shown if line not in [*printed, "…", ""]] == [], result.out


@pytest.mark.parametrize("page", ["docs/tasks.md", "docs/reports.md"])
def test_the_commands_that_open_a_page_run_on_the_fixtures(demo, page):
    _, commands = blocks_of(page)[0]
    for command in commands.splitlines():
        demo.ok(*shlex.split(command.partition("  # ")[0])[1:])


def block_of(page, start):
    (block,) = (text for _, text in blocks_of(page) if text.startswith(start))
    return block


def test_the_readme_shows_a_task_that_is_finished_on_a_branch(demo, tmp_path):
    make_checkout(demo.root / "GoProX")
    git(demo.root / "GoProX", "worktree", "add", "-q", "-b", "geotag", tmp_path / "geotag")
    demo.ok("done", "GoProX#14", cwd=tmp_path / "geotag")
    status = demo.run("status").out
    assert shows(block_of("README.md", "Needs you"), status), status


def test_the_readme_shows_the_brief_of_an_agent_that_wrote_nothing_down(demo):
    make_checkout(demo.root / "pi-infra")
    agent = Agent(demo)

    def writes(path):
        put(demo.root, {path: "text"})
        agent.edits(path)

    agent.send("start", source="startup")
    agent.asks("Export the media dataset over NFS. Never restart the ZFS pool.")
    writes("pi-infra/nfs/exports")
    agent.replies("The export is written. Should clients be able to write to it?")
    agent.asks("No, make the export read-only.")
    writes("pi-infra/ansible/nfs.yml")
    agent.cwd = str(demo.root / "pi-infra")
    agent.send("PostToolUseFailure", tool_name="Bash", tool_input={"command": "ansible-playbook ansible/nfs.yml"})
    agent.cwd = str(demo.root)
    agent.send("compacting", trigger="auto")
    brief = agent.hears("start", source="compact").replace(demo.root.as_posix(), "~/src")
    assert shows(block_of("README.md", "# wtodo brief"), brief), brief


@needs_gits_shell
def test_the_manual_shows_a_real_merge(demo):
    repo = demo.root / "pi-infra"
    make_checkout(repo)
    demo.ok("install", "git")
    start = demo.text("pi-infra")
    git(repo, "checkout", "-b", "vane")
    demo.ok("note", "pi-infra#2.2", "Read-only")
    demo.write("pi-infra", demo.text("pi-infra") + "- [ ] **#4** Fix the vane\n")
    commit_all(repo)
    git(repo, "checkout", "main")
    demo.write("pi-infra", start.replace("[ ] **#2.2**", "[x] **#2.2**") + "- [ ] **#4** Oil the fan\n")
    commit_all(repo)

    command, shown = block_of("docs/machines.md", "$ git merge").removeprefix("$ ").splitlines()
    merge = subprocess.run(shlex.split(command), cwd=repo, capture_output=True, encoding="utf-8", check=True)
    assert shown in (merge.stdout + merge.stderr).splitlines()
    ticked = demo.task("Export the media dataset over NFS")
    assert (ticked["state"], ticked["notes"]) == ("done", ["Read-only"])
    assert (demo.ref("Oil the fan"), demo.ref("Fix the vane")) == ("pi-infra#4", "pi-infra#5")


def keys_in(answer):
    if isinstance(answer, list):
        return {key for item in answer for key in keys_in(item)}
    if isinstance(answer, dict):
        # Under these, the keys are the names of settings and of the brief's sections.
        inner = [list(value.values()) if key in ("settings", "left_out") else value for key, value in answer.items()]
        return {*answer, *keys_in(inner)}
    return set()


def test_the_json_page_names_every_key(demo):
    make_checkout(demo.root / "GoProX")
    put(demo.root, {"GoProX/draft.py": "", "base": "- [ ] a\n", "ours": "- [x] a\n", "theirs": "- [-] a\n"})
    demo.write("pi-infra", demo.text("pi-infra") + "  - depends-on: #99\n")
    checklist = json.dumps({"todos": [{"content": "Test", "status": "pending", "ref": "GoProX#13"}]})
    commands = """
        add Urgent --repo GoProX --due today --start; note GoProX#13 Halfway --context; checkpoint --next Test; status
        list; show GoProX; show GoProX#13; show nothing; merge; search zstd; next; done GoProX#15; undo; brief
        todos write; todos list; todos show; todos config; report; log; time; init; repo list; repo clone; sync
        doctor; verify; install; install claude; install git; install cron; merge-driver base ours theirs
    """
    emitted = set()
    for command in re.split(r"[;\n]", commands.strip()):
        emitted |= keys_in(demo.run("--json", "--session", "s1", *command.split(), stdin=checklist).json)
    page = (PROJECT / "docs/json.md").read_text("utf-8")
    assert emitted - set(re.findall(r"`(\w+)`", page)) == set()

    table = page.partition("## A task")[2].partition("\n## ")[0]
    first_column = "".join(re.findall(r"^\|[^|]*", table, re.MULTILINE))
    assert set(re.findall(r"`(\w+)`", first_column)) == set(demo.tasks()[0])


def anchors_of(page):
    prose = re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.DOTALL)
    headings = re.findall(r"^#+ (.*)", prose, re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def leads_somewhere(page, link):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors_of(target))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.DOTALL)
    links = [link for link in re.findall(r"\]\(([^)]+)", prose) if "://" not in link]
    assert [link for link in links if not leads_somewhere(page, link)] == []


def test_the_readme_lists_every_page():
    readme = (PROJECT / "README.md").read_text("utf-8")
    assert [page.name for page in PAGES[1:] if page.name not in readme] == []
