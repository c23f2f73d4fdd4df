"""For `doctor`: integrations that are installed and cannot work, and what made hooks give up."""

from collections.abc import Iterator

from workspace_todo.agents.harnesses.failures import recent_failures
from workspace_todo.agents.harnesses.install.edits import read_part
from workspace_todo.agents.harnesses.install.hook_settings import HookSettings
from workspace_todo.agents.harnesses.install.presence import installs_of
from workspace_todo.agents.harnesses.install.program import can_run
from workspace_todo.agents.harnesses.install.targets import TARGETS, InstallTarget, Part
from workspace_todo.agents.harnesses.registry import all_harnesses
from workspace_todo.errors import Refused, explain
from workspace_todo.output.doctor.finding import Finding
from workspace_todo.system.storage.files import is_within
from workspace_todo.system.text.durations import spell_span
from workspace_todo.workspace.model import Workspace


def examine_integrations(workspace: Workspace) -> list[Finding]:
    findings: list[Finding] = []
    installed: dict[str, InstallTarget] = {}
    for name in TARGETS:
        for target in installs_of(name, workspace.root):
            findings += _faults(target)
            if name in installed and target.harness and target.harness.runs_repeated_hooks:
                message = f"the {name} hooks are installed here and in the home folder, so each runs twice"
                findings.append(_finding(target.parts()[0].path, message, f"Run `{target.command('uninstall')}`."))
            installed[name] = target
    for target in installed.values():
        if target.harness and (missing := target.harness.missing_consent(target.root, target.folder)):
            findings.append(_finding(missing.place, missing.cause, missing.remedy))
    for harness in all_harnesses():
        if (remark := harness.remark_on_others(workspace.root, list(installed))) and harness.is_present():
            findings.append(_finding(remark.place, remark.cause, remark.remedy, minor=True))
    if installed and not can_run("wtodo"):
        message = "`wtodo` is not on PATH, so an agent cannot run the commands that it is told to"
        remedy = "Link it into a folder on PATH, or install it with pipx."
        first, *_ = installed.values()
        findings.append(_finding(first.parts()[0].path, message, remedy, minor=True))
    return [*dict.fromkeys(findings), *_failures(workspace)]


def _faults(target: InstallTarget) -> Iterator[Finding]:
    for part in target.parts():
        try:
            yield from _faults_of_part(target, part)
        except Refused as error:
            yield _finding(part.path, f"the {target.name} integration cannot work: {error.cause}", error.remedy)
        except OSError as error:
            yield _finding(part.path, explain(error), "Make it readable.")


def _faults_of_part(target: InstallTarget, part: Part) -> Iterator[Finding]:
    again = f"Run `{target.command('install')}`."
    text = read_part(part)[1]
    if target.harness is None:
        if text and part.removed(text) != text and not part.is_current(text):
            what = "skill" if target.owns_whole(part.path) else "block"
            yield _finding(part.path, f"wtodo's {what} is out of date, or was edited", again, minor=True)
    elif text is None or not part.is_current(text):
        yield _finding(part.path, f"the {target.name} integration is incomplete or out of date", again)
    if not text:
        return
    for program in part.programs(text):
        if not can_run(program):
            yield _finding(part.path, f"the {target.name} integration runs {program}, which is not there", again)
    if isinstance(part, HookSettings) and (switch := part.switched_off_by(text)):
        yield _finding(part.path, f"`{switch}` turns off the {target.name} hooks", "Remove that setting.")


def _failures(workspace: Workspace) -> Iterator[Finding]:
    for path, age, failure in recent_failures():
        folder = failure["folder"]
        here = not folder or is_within(folder, workspace.root) or workspace.member_at(folder)
        if here and (failure["code"] != "not_found" or workspace.implicit):
            message = f"the {failure['harness']} hook gave up {spell_span(age)} ago: {failure['message']}"
            remedy = "This remark goes after a week, or when you delete that file."
            yield Finding("hook-failure", None, path, 1, message.removesuffix("."), remedy, minor=True)


def _finding(path: str, message: str, remedy: str, *, minor: bool = False) -> Finding:
    return Finding("integration", None, path, 1, message, remedy, minor)
