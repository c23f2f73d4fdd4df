"""The conversation in a brief: the current request, and the earlier prompts as its history."""

from bisect import bisect_right
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from workspace_todo.agents.brief.budget import Fact, spelled
from workspace_todo.agents.brief.ranks import Rank
from workspace_todo.sessions.activity import Prompt
from workspace_todo.sessions.conversation import (
    EARLIER_PROMPT_LENGTH,
    SAID_BEFORE_A_SHORT_PROMPT_LENGTH,
    Conversation,
    is_go_ahead,
    is_short,
)
from workspace_todo.sessions.small_talk import is_small_talk
from workspace_todo.system.text.quoting import cut_in_the_middle, end_of, quoted_lines

REQUEST = "Current request"
HISTORY = "Earlier prompts"
UNCUT = 10_000
"""More than the record keeps of any text."""

_SHORTEST_CUT = 120
_SHORTEST_REQUEST = 60
_LEAST_OF_THE_AGENT = 500
_KEPT_LONGER_AT_THE_END = 2


class Wording(NamedTuple):
    """What the fixed lines say, which depends on who reads them."""

    agent: str
    unfinished: str
    answered: str
    history: str


class Numbered(NamedTuple):
    number: int
    """Its place among all of the session's prompts, from 1."""
    prompt: Prompt
    times: int = 1
    """How often it was said in a row."""


class ToldConversation(NamedTuple):
    request: list[Fact]
    history: list[Fact]
    left_out: int = 0
    """How many earlier prompts it lacks."""
    overflows: bool = False
    """The history is shorter than usual, for lack of room."""


class Telling:
    """One conversation, told in as much room as there is."""

    def __init__(self, conversation: Conversation, wording: Wording) -> None:
        self._conversation = conversation
        self._wording = wording
        *earlier, self._current = _numbered(conversation.prompts)
        self._said_before = _last_words_before(conversation.prompts)
        self._lead_in = _lead_in(earlier, self._current.prompt)
        self._earlier = _without_repeats([one for one in earlier if one is not self._lead_in])

    def whole(self) -> ToldConversation:
        return ToldConversation(self._request(UNCUT, UNCUT), self._history(UNCUT, questions=len(self._earlier)))

    def within(self, room: int) -> ToldConversation:
        """The conversation in `room` characters, of which the request may take half.

        The user's words are fitted first, and the agent's get what is left.
        """
        history = self._history(EARLIER_PROMPT_LENGTH)
        request_room = max(room // 2, room - _size(history))

        def plain_request(length: int) -> list[Fact]:
            return self._request(length, min(length, _LEAST_OF_THE_AGENT))

        length = _most_that_fits(range(_SHORTEST_REQUEST, UNCUT + 1, 20), plain_request, request_room)
        request = plain_request(length)
        if _size(request) + _size(history) > room:
            history, left_out = self._shortened_history(room - _size(request))
            return ToldConversation(request, history, left_out, overflows=True)
        agent_lengths = range(min(length, _LEAST_OF_THE_AGENT), UNCUT + 1, 20)
        agent_length = _most_that_fits(agent_lengths, partial(self._request, length), room - _size(history))
        request = self._request(length, agent_length)

        def with_questions(count: int) -> list[Fact]:
            return self._history(EARLIER_PROMPT_LENGTH, questions=count)

        questions = _most_that_fits(range(len(self._earlier) + 1), with_questions, room - _size(request))
        return ToldConversation(request, with_questions(questions))

    def _request(self, length: int, agent_length: int) -> list[Fact]:
        """With the prompt cut to `length`, and the agent's words before and after it to `agent_length` each."""
        number, prompt, _ = self._current
        agent = self._wording.agent
        words = cut_in_the_middle(prompt.with_pastes or prompt.words, length)
        said_before = end_of(self._said_before, agent_length if is_short(prompt) else agent_length // 2)
        said_since = end_of(self._conversation.reply, agent_length)
        lines = []
        if self._lead_in:
            earlier = self._lead_in.prompt
            earlier_words = cut_in_the_middle(earlier.with_pastes or earlier.words, length)
            lines.append((f"It follows on from prompt {self._lead_in.number}", earlier_words, Rank.REQUEST))
        lines += [
            (f"Just before it, {agent} said", said_before, Rank.CONVERSATION),
            (f"The user asks (prompt {number})", words, Rank.REQUEST),
            (f"Since then, {agent} said", said_since, Rank.CONVERSATION),
        ]
        advice = self._wording.unfinished if self._conversation.is_answering else self._wording.answered
        return [
            Fact(REQUEST, (f"{label}: {quoted_lines(text)}",), rank, -position, advice)
            for position, (label, text, rank) in enumerate(lines, 1)
            if text
        ]

    def _shortened_history(self, room: int) -> tuple[list[Fact], int]:
        """The history that fits, and how many prompts it lacks. Long prompts are shortened before any is dropped."""
        if _size(self._history(_SHORTEST_CUT)) <= room:
            length = _most_that_fits(range(_SHORTEST_CUT, EARLIER_PROMPT_LENGTH, 5), self._history, room)
            return self._history(length), 0

        def with_ends(ends_length: int) -> list[Fact]:
            return self._history(_SHORTEST_CUT, ends_length=ends_length)

        ends_lengths = range(min(room // 10, EARLIER_PROMPT_LENGTH), EARLIER_PROMPT_LENGTH + 1, 5)
        lines = with_ends(ends_lengths[0])
        if _size(lines) <= room:
            return with_ends(_most_that_fits(ends_lengths, with_ends, room)), 0
        room -= len(HISTORY) + len(self._wording.history) + 8
        kept = set()
        for place in sorted(range(len(lines)), key=self._dispensability):
            room -= _size([lines[place]._replace(section="", advice="")])
            if room < 0:
                break
            kept.add(place)
        left_out = sum(one.times for place, one in enumerate(self._earlier) if place not in kept)
        return [lines[place] for place in sorted(kept)], left_out

    def _dispensability(self, place: int) -> tuple[bool, int]:
        """A key that sorts the prompts to keep first. Small talk is last, and before it the middle of the history."""
        from_the_end = len(self._earlier) - place
        from_the_start = 2 * place  # so two of the latest prompts stay for each of the first
        return is_small_talk(self._earlier[place].prompt.words), min(from_the_start, from_the_end)

    def _history(self, length: int, *, ends_length: int = EARLIER_PROMPT_LENGTH, questions: int = 0) -> list[Fact]:
        """Each prompt cut to `length`, but the first and the latest few to no less than `ends_length`.

        Among the latest `questions` prompts, a short one comes with the end of what the agent had said.
        """
        facts = []
        for place, (number, prompt, times) in enumerate(self._earlier):
            later_ones = len(self._earlier) - 1 - place
            is_at_an_end = place == 0 or later_ones < _KEPT_LONGER_AT_THE_END
            words = cut_in_the_middle(prompt.words, max(length, ends_length) if is_at_an_end else length)
            line = f"{number}. {quoted_lines(words)}"
            if times > 1:
                line += f" ({times} times)"
            elif later_ones < questions and prompt.said_before and is_short(prompt):
                said_before = end_of(prompt.said_before, SAID_BEFORE_A_SHORT_PROMPT_LENGTH)
                line += f" ({self._wording.agent} had just said {quoted_lines(said_before)})"
            facts.append(Fact(HISTORY, (line,), Rank.CONVERSATION, min(place, later_ones), self._wording.history))
        return facts


def _size(facts: list[Fact]) -> int:
    return len(spelled("", facts)) - 1


def _most_that_fits(choices: range, facts_for: Callable[[int], list[Fact]], room: int) -> int:
    """The greatest choice whose facts fit into the room. The least, if none does."""
    fitting = bisect_right(choices, room, key=lambda choice: _size(facts_for(choice)))
    return choices[max(fitting - 1, 0)]


def _numbered(prompts: list[Prompt]) -> list[Numbered]:
    numbered = []
    number = 0
    for prompt in prompts:
        number += prompt.dropped_before + 1
        numbered.append(Numbered(number, prompt))
    return numbered


def _last_words_before(prompts: list[Prompt]) -> str:
    """What the agent last said before the latest prompt. A turn that broke off in silence is looked past."""
    for prompt in reversed(prompts):
        if prompt.said_before or not prompt.cut_in:
            return prompt.said_before
    return ""


def _lead_in(earlier: list[Numbered], current: Prompt) -> Numbered | None:
    """The prompt that the current one goes on from: where that is a go-ahead, or came before the turn had ended."""
    if not (is_go_ahead(current) or current.cut_in):
        return None
    for one in reversed(earlier):
        if not is_small_talk(one.prompt.words) and one.prompt.words != current.words:
            return one
    return None


def _without_repeats(prompts: list[Numbered]) -> list[Numbered]:
    """Where one prompt was said several times in a row, it stands once."""
    folded: list[Numbered] = []
    for one in prompts:
        last = folded[-1] if folded else None
        if last and last.prompt.words == one.prompt.words:
            folded[-1] = last._replace(times=last.times + 1)
        else:
            folded.append(one)
    return folded
