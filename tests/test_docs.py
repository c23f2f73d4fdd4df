import re
import shlex

import pytest

from docs.generate import GENERATED
from tests.support import PROJECT, make_checkout

PAGES = [PROJECT / "README.md", PROJECT / "CONTRIBUTING.md", *sorted((PROJECT / "docs").glob("*.md"))]


@pytest.mark.parametrize("name", GENERATED)
def test_generated_docs_are_current(name):
    assert (PROJECT / "docs" / name).read_text("utf-8") == GENERATED[name](), "run `make docs`"


@pytest.mark.parametrize("page", ["README.md", "docs/tasks.md", "docs/memory.md", "docs/sources.md"])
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
        printed = re.sub(r"\b[0-9]+s ago", "5m ago", result.out.replace(str(demo.root), "~/src")).splitlines()
        assert [line for line in shown if line not in [*printed, "…", ""]] == [], result.out


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.DOTALL)
    targets = [target for target in re.findall(r"\]\(([^)#]+)", prose) if "://" not in target]
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_readme_lists_every_page():
    readme = (PROJECT / "README.md").read_text("utf-8")
    assert [page.name for page in PAGES[1:] if page.name not in readme] == []
