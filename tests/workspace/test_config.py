import pytest

from tests.support import Space, warnings_of
from workspace_todo.errors import ConfigError
from workspace_todo.workspace.config import parse_config

CLEAN = 'version = 1\n\n[[repo]]\nname = "café"\npath = "my répos/one"\n'


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("version = 1\n[[repo]\n", 2, "not valid TOML"),
        ("version = 2\n", 1, "too new"),
        ('version = "1"\n', 1, "must be the number"),
        ('[[repo]]\npath = "a"\n[[repo]]\npath = "b"\naliases = "x"\n', 5, "a list of texts"),
        ('[[repo]]\npath = "a"\n[[repo]]\nname = "A"\npath = "b"\n', 4, "is taken"),
        ('[[repo]]\nname = "workspace"\npath = "a"\n', 2, "taken by the meta-TODO"),
        ('[[repo]]\nname = "a#b"\npath = "a"\n', 2, "cannot be part of a ref"),
        ('\n[[repo]]\nname = "a"\n', 2, "has no path"),
        ('[repo]\npath = "a"\n', 1, "double brackets"),
        ('[[repo]]\npath = "C:\\Users\\me"\n', 2, "forward slashes"),
        ('[[repo]]\npath = "repos\\tools"\n', 2, "forward slashes"),
        ("```toml\nversion = 1\n```\n", 1, "code fence"),
        ("[[repo]]\npath = “a”\n", 2, "straight quotes"),
        ('[workspace]\nstale_after = "soon"\n', 2, "length of time"),
        ('[agent]\n\ninjection_mode = "loud"\n', 3, "hint, silent, strict"),
        ("[agent]\nmulti_step_threshold = true\n", 2, "whole number"),
    ],
)
def test_a_fault_names_the_file_the_line_and_the_remedy(space, text, line, cause):
    space.config.write_text(text)
    error = space.fails("status")
    assert error["code"] == "config"
    assert error["message"].startswith(f"{space.config}:{line}: ")
    assert cause in error["message"]


def test_an_unknown_key_warns_with_a_suggestion(space):
    space.repo("r", alias=["x"])
    assert ":6: the unknown key `alias` is ignored. Did you mean aliases?" in warnings_of(space.ok("list"))
    assert space.run("list", "--strict").code == 1


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("\n", "\r").encode(),
        CLEAN.replace(" = ", "\xa0=\xa0").encode(),
        CLEAN.replace('"my répos/one"', "'my répos\\one'").encode(),
    ],
)
def test_however_it_was_saved(tmp_path, data):
    space = Space(tmp_path / "with space")
    (space.root / "my répos/one").mkdir(parents=True)
    space.write("my répos/one", "- [ ] **#1** a\n")
    space.config.write_bytes(data)
    assert space.ref("a") == "café#1"


def test_two_members_cannot_share_a_file(space):
    space.repo("r")
    space.configure('[[repo]]\nname = "again"\npath = "./r"')
    assert "would share its TODO file with r" in space.fails("list")["message"]


@pytest.mark.parametrize(
    "setting", ["[[repo]]\npath = '//files/share'", "[workspace]\nworking_file = '\\\\files\\a.md'"]
)
def test_on_windows_a_network_path_is_refused_before_it_is_looked_up(monkeypatch, setting):
    monkeypatch.setattr("sys.platform", "win32")
    with pytest.raises(ConfigError, match="is a network path"):
        parse_config("WORKSPACE.toml", setting.encode())
