"""Dropping something from what the hooks have kept."""

from collections.abc import Callable

from workspace_todo.errors import UsageError
from workspace_todo.sessions.activity import SessionRecord
from workspace_todo.sessions.paths import private_file_of
from workspace_todo.sessions.sentences import sentences_in
from workspace_todo.sessions.state import Session, all_sessions
from workspace_todo.workspace.context import Context


def forget(context: Context, text: str) -> int:
    """Drop each sentence and command that holds the text, in any letter case, and say how many that was.

    A caller with no session is the user, and reaches every session.
    """
    wanted = " ".join(text.casefold().split())
    if not wanted:
        raise UsageError("--forget needs some text", "Give a few words of what should go.")
    workspace, own = context.workspace, context.actor.session
    sessions = [Session.named(workspace, own)] if own else all_sessions(workspace)

    def matches(words: str) -> bool:
        return wanted in " ".join(words.casefold().split())

    return sum(_forget_in(session, matches) for session in sessions if session.exists())


def _forget_in(session: Session, matches: Callable[[str], bool]) -> int:
    record = SessionRecord(session)
    dropped = 0
    prompts = []
    for prompt in record.prompts():
        if matches(prompt.text):
            sentences = [sentence.text for sentence in sentences_in(prompt.text)]
            rest = "\n\n".join(sentence for sentence in sentences if not matches(sentence))
            dropped += max(sum(map(matches, sentences)), 1)
            prompt = prompt._replace(text="" if matches(rest) else rest)  # it may span sentences
        prompts.append(prompt._replace(answers="") if matches(prompt.answers) else prompt)
    commands = record.commands()
    kept = [command for command in commands if not matches(f"{command.text}\n{command.commit}")]
    dropped += len(commands) - len(kept)
    record.replace("prompts", [prompt for prompt in prompts if prompt.text])
    record.replace("commands", kept)
    # The last exchange is only a copy, and the model's side may repeat what is to go in other words.
    state = session.read()
    if dropped or matches(state["prompt"]) or matches(state["reply"]):
        session.update(prompt="", reply="", forgot=True)
        session.gate.remove(private_file_of(session))
    return dropped
