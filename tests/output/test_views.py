import os
import re

import pytest
from markdown_it import MarkdownIt
from rich.cells import cell_len

from tests.systems import posix_only

NASTY = "evil\x1b]0;title\x07\x9b2J\u202e [bold] [/tmp] <b>|</b>"
VIEWS = [
    ["status"],
    ["list"],
    ["show", "r"],
    ["show", "r#1"],
    ["merge"],
    ["next"],
    ["brief"],
    ["search", "evil"],
    ["done", "r#1"],
]


def on_a_terminal(space, columns, *arguments, **environment):
    leader, follower = os.openpty()
    process = space.spawn(
        *arguments, stdout=follower, env=os.environ | {"COLUMNS": str(columns), "TERM": "xterm"} | environment
    )
    os.close(follower)
    with process, open(leader, "rb", buffering=0) as screen:
        shown = b""
        try:
            while chunk := screen.read(65536):
                shown += chunk
        except OSError:
            pass  # Linux says so when the other end has closed
    return shown.decode().replace("\r\n", "\n")


def without_colour(text):
    return re.sub("\x1b\\[[0-9;]*m", "", text)


@pytest.mark.parametrize("view", VIEWS)
@pytest.mark.parametrize("flags", [[], ["--json"]])
def test_control_characters_never_get_out(space, view, flags):
    space.repo("r", f"## {NASTY}\n- [/] **#1** {NASTY}\n  > {NASTY}\n  > due: {NASTY}\n")
    result = space.run(*view, *flags)
    assert "evil" in result.out
    assert not re.search("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]", result.out + result.err)


@posix_only
def test_on_a_terminal_text_is_not_markup_and_no_color_holds(space):
    space.repo("r", f"- [/] **#1** {NASTY}\n")
    coloured = on_a_terminal(space, 100, "list")
    assert "\x1b[36mr#1" in coloured
    assert "[bold] [/tmp]" in coloured
    assert "\x1b" not in without_colour(coloured)
    assert not re.search("\x1b\\[[0-9;]*3[0-9]m", on_a_terminal(space, 100, "list", NO_COLOR="1"))


@posix_only
@pytest.mark.parametrize("columns", [40, 80])
@pytest.mark.parametrize("view", [["status"], ["list"], ["show", "GoProX"]])
def test_views_fit_the_width_and_keep_their_refs(demo, columns, view):
    demo.ok("edit", "GoProX#12.3", "--title", "ファームウェアの確認を移植する" * 5)
    shown = without_colour(on_a_terminal(demo, columns, *view))
    assert max(map(cell_len, shown.splitlines())) <= columns
    assert "GoProX#12.3" in shown


def test_status_leads_with_the_work_and_folds_idle_repos(demo):
    for number in range(200):
        demo.repo(f"idle{number}")
    lines = demo.run("status").out.splitlines()
    assert lines[:2] == ["Working on", "  GoProX#12.3  Port the firmware check"]
    assert lines[-1].startswith("200 idle repos: idle0, ")
    assert len(lines) < 20
    assert "\nidle199 " in demo.run("status", "--idle").out


def test_a_pipe_gets_one_line_for_each_task_and_inferred_ones_say_so(demo):
    lines = demo.run("list").out.splitlines()
    assert [line.split()[0] for line in lines] == [task["ref"] for task in demo.ok("list")["tasks"]]
    assert [line.startswith("pi-oliver") and "wake-word/" not in line for line in lines] == [
        "(inferred)" in line for line in lines
    ]


def test_show_gives_a_repos_tree_and_a_tasks_surroundings(demo):
    demo.write("pi-infra", demo.text("pi-infra") + "\n- a stray bullet\n")
    tree = demo.run("show", "pi-infra").out
    assert re.search(r"Phase 2: Storage\n  pi-infra#2 +open  Give.*\n  pi-infra#2.1  done    Mirror", tree)
    assert "1 other bullet" in tree
    task = demo.run("show", "GoProX#12.3").out
    assert all(part in task for part in ("GoProX/TODO.md:17", "Part of\n  GoProX#12 ", "context: version.txt"))


@pytest.mark.parametrize(
    ("by", "headings"), [("repo", ["r", "s"]), ("tag", ["#x", "No tag"]), ("priority", ["Priority 1", "No priority"])]
)
def test_merge_is_markdown_with_refs_and_links(space, by, headings):
    space.repo("r", "- [ ] **#1** <script>a</script> #x #p1\n")
    space.repo("s", "- [ ] b\n")
    html = MarkdownIt().render(space.run("merge", "--by", by).out)
    assert re.findall("<h2>(.*)</h2>", html) == headings
    assert '<a href="r/TODO.md#L1"><code>r#1</code></a> &lt;script&gt;' in html
