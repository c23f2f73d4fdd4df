import pytest

from tests.agent import Agent
from tests.support import put
from workspace_todo.agents.harnesses.session_option import with_session
from workspace_todo.agents.hooks.powershell import PowerShellReading

WRITING = [
    (r"Set-Content web\new.py 'x'", ["web/new.py"]),
    (r"set-content -Encoding utf8 -Value api\old.py -Path .\web\new.py", ["web/new.py"]),
    (r"Add-Content -LiteralPath:'web\a b.py' x", ["web/a b.py"]),
    (r"'x' | Out-File -Append web\new.py", ["web/new.py"]),
    (r"cd web\; 'x' > new.py", ["web/new.py"]),
    (r'Set-Location "web\"; New-Item -ItemType File -Force new.py', ["web/new.py"]),
    ("@'\nit's rm api\\old.py\n'@ | Set-Content web\\new.py", ["web/new.py"]),
    ("Copy-Item api\\old.py `\n  -Destination web\\new.py", ["web/new.py"]),
    (r"Move-Item -Path api\old.py web\new.py", ["api/old.py", "web/new.py"]),
    (r"Remove-Item -Force api\old.py, web\old.py", ["api/old.py", "web/old.py"]),
    (r"(Get-Content web\old.py) -replace 'a', 'b' | Set-Content web\old.py", ["web/old.py"]),
    (r"if (Test-Path web\old.py) { del web\old.py }", ["web/old.py"]),
    (r"Get-Content web\old.py *> web\log # rm api\old.py", ["web/log"]),
    (r"Write-Output 'a > web\new.py'", []),
]


@pytest.fixture
def folder(tmp_path):
    put(tmp_path, {"api/old.py": "a\n", "web/old.py": "a\n"})
    return tmp_path


@pytest.mark.parametrize(("command", "written"), WRITING)
def test_what_a_command_writes(folder, command, written):
    assert [folder / path for path in PowerShellReading(command, str(folder)).written] == [folder / p for p in written]


@pytest.mark.parametrize(
    ("command", "read"),
    [
        (r"Get-Content -Raw web\old.py", ["web/old.py"]),
        (r"$text = gc web\old.py -TotalCount 5", ["web/old.py"]),
        (r"Select-String api web\old.py", ["web/old.py"]),
        (r"Select-String -Pattern api web\old.py", ["web/old.py"]),
        (r"Get-ChildItem web -Recurse -Filter api | Select-String api", ["web"]),
        (r"git.exe -C web\ status", ["web"]),
    ],
)
def test_what_a_command_reads(folder, command, read):
    assert [folder / path for path in PowerShellReading(command, str(folder)).read] == [folder / p for p in read]


def test_claudes_powershell_tool_is_recorded_with_its_failure(space):
    space.repo("web", "- [ ] Darken the footer\n")
    agent = Agent(space)
    agent.send("start")
    agent.uses("PowerShell", command=r"Set-Content web\page.html 'x'")
    agent.send("PostToolUseFailure", tool_name="PowerShell", tool_input={"command": "npm test"})
    assert 'Edited, latest first: web: "page.html"' in agent.brief
    assert 'Last command failed: "npm test"' in agent.brief


@pytest.mark.parametrize(
    ("command", "named"),
    [
        ("if ($?) { cd api; wtodo list }", "if ($?) { cd api; wtodo list --session s1 }"),
        ("wtodo list *>&1", "wtodo list --session s1 *>&1"),
        ("wtodo note 1 @{a}", "wtodo --session s1 note 1 @{a}"),
    ],
)
def test_the_session_is_added_where_powershell_takes_it_for_an_argument(command, named):
    assert with_session(command, "s1") == named
