"""What the user and the agent said in a session. It is kept in order, and nothing is chosen by its wording."""

import json
import time
from typing import NamedTuple

from workspace_todo.errors import Refused
from workspace_todo.sessions.activity import Prompt, SessionRecord
from workspace_todo.sessions.masking import masked
from workspace_todo.sessions.pastes import Passage, passages_of
from workspace_todo.sessions.small_talk import is_small_talk
from workspace_todo.sessions.state import Session
from workspace_todo.system.text.quoting import cut_in_the_middle, end_of

PASTE = "[paste]"
EARLIER_PROMPT_LENGTH = 600
SAID_BEFORE_A_SHORT_PROMPT_LENGTH = 240

_MOST_READ = 100_000
_LONGEST_PROMPT = 7000
_LONGEST_PASTE, _SHORTEST_PASTE = 2400, 200
_LONGEST_REPLY = 1600
_LONGEST_SHORT_PROMPT = 60
_LONGEST_GO_AHEAD_BYTES = 12
_THIN_OUT_AT_BYTES = 300_000
_LATEST_KEPT_WHOLE = 3


class Conversation(NamedTuple):
    prompts: list[Prompt]
    """Oldest first. The last one is the current request."""
    reply: str = ""
    """The end of what the agent has said since that."""
    is_answering: bool = False
    """The agent has not yet ended its turn."""


def read_conversation(session: Session) -> Conversation:
    if not session.workspace.agent_settings["remember_prompts"]:
        return Conversation([])
    try:
        state = session.read()
    except (OSError, Refused):
        return Conversation([])  # a hook that cannot write there leaves the cause for `doctor`
    return Conversation(SessionRecord(session).prompts(), state["reply"], state["answering"])


def is_short(prompt: Prompt) -> bool:
    """Whether it is so short that it may mean little without what the agent had said, as "go with option A" does."""
    return len(prompt.words) <= _LONGEST_SHORT_PROMPT


def is_go_ahead(prompt: Prompt) -> bool:
    """Whether it says too little to stand alone, as "yes", "2" and "ok, go on" do."""
    return len(prompt.words.encode("utf-8", "replace")) <= _LONGEST_GO_AHEAD_BYTES or is_small_talk(prompt.words)


def record_prompt(session: Session, text: str) -> None:
    """Keep a prompt, which must hold nothing that a harness added, with what the agent said before it."""
    record, state = SessionRecord(session), session.read()
    passages = passages_of(_masked_ends(text))
    words = "\n".join(PASTE if passage.is_pasted else passage.text for passage in passages)
    prompt = Prompt(
        time=time.time(),
        words=cut_in_the_middle(words, _LONGEST_PROMPT),
        with_pastes=_with_pastes(passages),
        said_before=state["reply"],
        cut_in=state["answering"],
    )
    if record.size_of("prompts") > _THIN_OUT_AT_BYTES:
        record.replace("prompts", _thinned_out([*record.prompts(), prompt]))
    else:
        record.add("prompts", [prompt])
    session.update(reply="", answering=True, forgot=False)


def record_reply(session: Session, words: str, *, is_all: bool) -> None:
    """Keep what the agent said. Unless it `is_all` that was said since the prompt, it follows what is kept already."""
    state = session.read()
    # After `--forget`, the agent may well repeat what was to go.
    if not words.strip() or state["forgot"]:
        return
    words = _masked_ends(words.strip())
    if not is_all:
        earlier = state["reply"].removesuffix(words).rstrip()  # a transcript may have told these very words
        words = f"{earlier}\n\n{words}".lstrip()
    session.update(reply=end_of(words, _LONGEST_REPLY))


def clear_conversation(session: Session) -> None:
    for kind in ("prompts", "commands"):
        SessionRecord(session).replace(kind, [])
    session.update(reply="", answering=False)


def inherit(session: Session, parent: Session, forked_at: float) -> None:
    """Give a fork a copy of its parent's record: all of it, or with `forked_at`, what came up to that time."""
    own, parents = SessionRecord(session), SessionRecord(parent)
    if own.prompts() or not parent.exists():
        return
    until = forked_at or time.time()
    prompts = [prompt for prompt in parents.prompts() if prompt.time <= until]
    later_prompts = [prompt for prompt in parents.prompts() if prompt.time > until]
    own.replace("prompts", prompts)
    own.add("edits", [edit for edit in parents.edits() if edit.time <= until])
    own.add("reads", [read for read in parents.reads() if read.time <= until])
    own.add("commands", [command for command in parents.commands() if command.time <= until])
    state = parent.read()
    if later_prompts:
        session.update(reply=later_prompts[0].said_before, answering=later_prompts[0].cut_in)
    else:
        session.update(reply=state["reply"], answering=state["answering"], forgot=state["forgot"])


def _masked_ends(text: str) -> str:
    """Masked, and if it is huge, without its middle. The cut takes whole lines or words, so that it splits no token."""
    if len(text) > _MOST_READ:
        head, tail = text[: _MOST_READ // 2], text[-_MOST_READ // 2 :]
        border = "\n" if "\n" in head and "\n" in tail else " "
        head = head.rpartition(border)[0] or head
        tail = tail.partition(border)[2] or tail
        # The cut may fall between the two ends of a code fence.
        fences = ["```" for end in (head, tail) if end.count("```") % 2 == 1]
        text = "\n".join([head, *fences, tail])
    return masked(text)


def _with_pastes(passages: list[Passage]) -> str:
    """The prompt with its pastes, or empty if it has none. They share one allowance, so the user's words stay."""
    pastes = sum(passage.is_pasted for passage in passages)
    if not pastes:
        return ""
    share = max(_LONGEST_PASTE // pastes, _SHORTEST_PASTE)
    texts = [cut_in_the_middle(text, share) if is_pasted else text for text, is_pasted in passages]
    return cut_in_the_middle("\n".join(texts), _LONGEST_PROMPT)


def _thinned_out(prompts: list[Prompt]) -> list[Prompt]:
    """Half a full record. The earlier prompts keep only what a brief shows, and then those in the middle go."""
    prompts = [*map(_as_shown_later, prompts[:-_LATEST_KEPT_WHOLE]), *prompts[-_LATEST_KEPT_WHOLE:]]
    first = _as_many_as_fit(prompts, _THIN_OUT_AT_BYTES // 8)
    others = prompts[len(first) :]
    latest = _as_many_as_fit(others[::-1], _THIN_OUT_AT_BYTES * 3 // 8)[::-1]
    dropped = others[: len(others) - len(latest)]
    if dropped:
        count = len(dropped) + sum(prompt.dropped_before for prompt in [*dropped, latest[0]])
        latest[0] = latest[0]._replace(dropped_before=count)
    return first + latest


def _as_shown_later(prompt: Prompt) -> Prompt:
    said_before = end_of(prompt.said_before, SAID_BEFORE_A_SHORT_PROMPT_LENGTH) if is_short(prompt) else ""
    words = cut_in_the_middle(prompt.words, EARLIER_PROMPT_LENGTH)
    return prompt._replace(words=words, with_pastes="", said_before=said_before)


def _as_many_as_fit(prompts: list[Prompt], size: int) -> list[Prompt]:
    """The first prompts that fit into `size` bytes, and at least one."""
    for count, prompt in enumerate(prompts):
        size -= len(json.dumps(prompt))
        if size < 0:
            return prompts[: max(count, 1)]
    return prompts
