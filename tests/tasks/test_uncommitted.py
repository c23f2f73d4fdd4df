import pytest

from tests.support import put

PLAN = "specs/001-login/tasks.md"


@pytest.mark.parametrize(
    ("files", "is_work"),
    [
        ({"TODO.md": "- [x] One\n"}, False),
        ({"TODO-archive.md": "- [x] Old\n"}, False),
        ({PLAN: "- [ ] T001 Step\n"}, False),
        ({PLAN: "- [ ] T001 Step\n", "specs/001-login/spec.md": "Words"}, True),
        ({PLAN: "- [ ] T001 Step\n", "specs/.env": "A=1"}, True),
        ({"README.md": "# App\n\n## TODO\n\n- [ ] Write more\n"}, True),
    ],
)
def test_status_and_report_agree_on_what_is_work(space, files, is_work):
    put(space.repo("app", "- [ ] One\n", git=True), files)
    assert space.ok("status")["repos"][0]["git"]["only_tasks_changed"] is not is_work
    kinds = [finding["kind"] for finding in space.ok("report")["findings"]]
    assert ("dirty" in kinds) is is_work
