"""Asking a person where the tasks should go that `triage` is unsure of."""

import sys

import click

from workspace_todo.cli.app import App
from workspace_todo.errors import NotFound
from workspace_todo.operations.routing.obstacles import obstacle_in
from workspace_todo.operations.triage import Proposal


def ask_about_the_unsure(app: App, proposals: list[Proposal]) -> list[Proposal]:
    """The same proposals, with the repos that the person chose."""
    unsure = [proposal for proposal in proposals if proposal.route.repo is None and not proposal.stays]
    if not unsure or not app.workspace.members:
        return proposals
    app.hint("Answer with a number or a repo. Enter leaves the task, Ctrl-D leaves the rest, Ctrl-C moves nothing.")
    chosen = {}
    for number, proposal in enumerate(unsure, 1):
        app.hint("")
        app.hint(f"[{number}/{len(unsure)}] {proposal.task.ref}  {proposal.task.title}  ({proposal.route.reason})")
        try:
            repo = _ask(app, proposal.route.candidates)
        except EOFError:
            app.hint("")
            break
        if repo:
            chosen[proposal] = proposal.to(repo, "you chose it")
    app.hint("")
    return [chosen.get(proposal, proposal) for proposal in proposals]


def _ask(app: App, candidates: tuple[str, ...]) -> str | None:
    """The name of a repo that can take the task, or None to leave it. Raises EOFError on Ctrl-D."""
    choices = {str(number): name for number, name in enumerate(candidates, 1)}
    menu = "".join(f" [{number}] {name}" for number, name in choices.items())
    while True:
        answer = _answer_to(f"Move to{menu}? ")
        if not answer:
            return None
        try:
            repo = app.context.repo(choices.get(answer, answer))
        except NotFound as error:
            app.hint(str(error))
            continue
        if obstacle := obstacle_in(app.task_set, repo):
            app.hint(f"{obstacle}. Choose another repo, or leave the task for now.")
            continue
        return None if repo is app.workspace.inbox else repo.name


def _answer_to(question: str) -> str:
    click.echo(question, nl=False, err=True)
    line = sys.stdin.buffer.readline()
    if not line:
        raise EOFError
    return line.decode(sys.stdin.encoding, "replace").strip()
