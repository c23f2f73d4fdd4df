import pytest

from tests.systems import posix_only
from workspace_todo.errors import Refused
from workspace_todo.workspace.memory_files import read_memory_file, write_working_file


@posix_only
@pytest.mark.parametrize(
    ("link", "target"), [("memory", "../home"), ("memory/working.md", "../../home/x"), ("memory", ".git")]
)
def test_a_link_does_not_lead_the_working_file_astray(space, link, target):
    (space.root / link).parent.mkdir(exist_ok=True)
    (space.root / link).symlink_to(target)
    workspace = space.context().workspace
    with pytest.raises(Refused):
        read_memory_file(workspace, workspace.working_file)
    with pytest.raises(Refused):
        write_working_file(workspace, b"notes")
    assert not (space.root / "memory/working.md").exists()


@posix_only
@pytest.mark.parametrize("setting", ["linked/working.md", "../home/working.md"])
def test_it_may_lie_behind_a_link_within_the_root_or_where_the_user_says(space, setting):
    (space.root / "notes").mkdir()
    (space.root / "linked").symlink_to("notes")
    space.configure(f'[workspace]\nworking_file = "{setting}"')
    space.ok("init")
    workspace = space.context().workspace
    write_working_file(workspace, b"notes")
    assert read_memory_file(workspace, workspace.working_file) == (space.root / setting).read_bytes() == b"notes"
