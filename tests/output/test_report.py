import csv
import io
from html.parser import HTMLParser

import pytest
from markdown_it import MarkdownIt

from tests.support import make_checkout

TITLES = [
    "<script>alert(1)</script> & <img src=x onerror=alert(1)>",
    "a | b \\| c `d | e` [link](x) **bold**",
    '=HYPERLINK("x","y")',
    "+1 then;=1+1",
    "@SUM(A1)",
    "clear \x1b[2J the screen",
]


class Parsed(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.attributes, self.texts = [], set(), []
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes |= set(attributes)

    def handle_data(self, data):
        self.texts.append(data)


@pytest.fixture
def titles(space):
    make_checkout(space.repo("app", "".join(f"- [ ] {title}\n" for title in TITLES)))
    return [title.replace("\x1b", "\ufffd") for title in space.titles()]


def test_html_keeps_text_as_text_and_needs_no_network(space, titles):
    text = space.run("report", "--format", "html").out
    page = Parsed(text)
    assert set(titles) <= set(page.texts)
    assert {"script", "img", "a"}.isdisjoint(page.tags)
    assert page.tags.count("polyline") == 2
    assert {value for name, value in page.attributes if name in ("src", "href")} == {"data:,"}
    assert "url(" not in text


def test_markdown_keeps_its_table(space, titles):
    page = Parsed(MarkdownIt().enable("table").render(space.run("report", "--format", "markdown").out))
    assert page.tags.count("td") == 4 * len(titles)
    assert set(titles[:-1]) <= set(page.texts)
    assert {"script", "img", "a", "strong"}.isdisjoint(page.tags)


def test_csv_fires_no_formula(space, titles):
    rows = list(csv.DictReader(io.StringIO(space.run("report", "--format", "csv").out)))
    guarded = ['\'=HYPERLINK("x","y")', "'+1 then;'=1+1", "'@SUM(A1)"]
    assert [row["title"] for row in rows] == [*titles[:2], *guarded, titles[-1]]


def test_text_opens_with_its_summary(space, titles):
    text = space.run("report").out
    assert text.startswith("work: 0 completed, 6 added, 0 in progress\n")
    assert all(title in text for title in titles)


@pytest.mark.parametrize(
    ("name", "start"),
    [("r.html", "<!doctype"), ("r.md", "# work"), ("r.csv", "section,"), ("r.json", "{"), ("r", "work")],
)
def test_a_file_gets_the_format_of_its_suffix_and_names_a_broken_repo(space, name, start):
    space.repo("broken", b"\0")
    assert space.run("report", "-o", name).out == ""
    text = (space.root / name).read_text()
    assert text.startswith(start)
    assert "NUL bytes" in text
