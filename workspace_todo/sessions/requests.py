"""Which of the user's sentences matter now.

A session is a series of jobs. Each sentence gets a role from its kind, its place in its job, and how long ago that
job was. The brief shows the sentences by role as far as room allows, and a full record keeps them by role.
"""

import re
import time
from collections import Counter
from enum import IntEnum, auto
from typing import NamedTuple

from workspace_todo.sessions.activity import Prompt
from workspace_todo.sessions.sentences import Sentence, SentenceKind, forbids, sentences_in
from workspace_todo.startup import to_json

_SILENCE_BETWEEN_JOBS = 6 * 3600
_JOBS_REMEMBERED = 8
_SECONDS_REMEMBERED = 14 * 86400
_LEADING_SENTENCES = 2
_SHORT_PROMPT = 160
_REPEATS_OF_CHATTER = 3
_LETTERS_OF_A_BEGINNING = 12
_NEW_JOB = re.compile(
    r"\b(?:(?:new|next|another|different|unrelated|separate) (?:task|job|topic|thing|feature|request)|something else"
    r"|(?:leave|forget|park|drop|shelve) (?:that|it|this)|moving on|(?:that|this)(?:'s| is) (?:all )?(?:done|finished|merged|shipped))\b",  # noqa: E501
    re.IGNORECASE,
)


class Role(IntEnum):
    """The most important first."""

    REQUEST = auto()
    """The start of the prompt that opened this job, of its latest request, or of the latest prompt."""
    PROHIBITION = auto()
    """What must or must not be done in this job, and rules that stand for good."""
    CHOICE = auto()
    """Other limits, choices and corrections in this job."""
    LAST_JOBS_RULE = auto()
    """A job is told from the next by guesswork, so the rules of the one before may still hold."""
    REQUEST_DETAIL = auto()
    SHORT_PROMPT = auto()
    EARLIER_RULE = auto()
    OTHER_REQUEST = auto()
    ASIDE = auto()


class Said(NamedTuple):
    prompt: int
    """Its prompt's position in the record."""
    position: int
    """Its own, in that prompt."""
    text: str
    role: Role
    jobs_ago: int
    is_standing: bool
    precedence: int
    """Among sentences of one role, the lowest is kept longest."""


def weigh(prompts: list[Prompt], repo: str) -> list[Said]:
    """In the order in which they were said. `repo` is where the work is now. What has faded is left out."""
    sentences = [sentences_in(prompt.text) for prompt in prompts]
    openings = job_openings(prompts, sentences, repo)
    repeats = Counter(prompt.text.casefold() for prompt in prompts)
    with_content = [
        n for n, prompt in enumerate(prompts) if _has_content(sentences[n], repeats[prompt.text.casefold()])
    ]
    requests = [n for n in with_content if any(sentence.kind is SentenceKind.ORDER for sentence in sentences[n])]
    opening = openings[-1] if openings else 0
    featured = {opening, *with_content[-1:], *(n for n in requests[-1:] if n >= opening)}
    routine = _routine(sentences)
    said: dict[str, Said] = {}
    for number, prompt in enumerate(prompts):
        jobs_ago = sum(start > max(number, openings[0]) for start in openings) if openings else 0
        has_faded = jobs_ago > _JOBS_REMEMBERED or (jobs_ago > 0 and time.time() - prompt.time > _SECONDS_REMEMBERED)
        leading = _leading(sentences[number]) if number in featured else []
        for position, sentence in enumerate(sentences[number]):
            is_standing = sentence.kind is SentenceKind.STANDING
            if position in leading:
                role: Role | None = Role.REQUEST
            elif is_standing:
                role = Role.PROHIBITION
            elif has_faded:
                role = None
            elif jobs_ago:
                role = _role_in_earlier_job(sentence, jobs_ago, opens_it=number in openings and position == 0)
            else:
                role = _role_in_this_job(sentence, prompt, number in featured, repeats[prompt.text.casefold()])
            if role is None:
                continue
            age = len(prompts) - number
            if role is Role.REQUEST:
                precedence = position
            elif (number, position) in routine:
                role = Role.OTHER_REQUEST if role in (Role.CHOICE, Role.SHORT_PROMPT) else role
                precedence = len(prompts) + age
            elif role is Role.SHORT_PROMPT:
                # It may be a rule in words that we do not know, and most rules are laid down as a job opens.
                precedence = min(age, number - opening)
            else:
                precedence = age
            _note(said, Said(number, position, sentence.text, role, jobs_ago, is_standing, precedence), prompt.answers)
    return list(said.values())


def job_openings(prompts: list[Prompt], sentences: list[list[Sentence]], repo: str) -> list[int]:
    """The first request opens a job. So does one that says so, follows a long silence, or sends the work elsewhere."""
    openings: list[int] = []
    repos_of_job: set[str] = set()
    went_to = [*(prompt.repo for prompt in prompts[1:]), repo]
    last_request = None
    for number, prompt in enumerate(prompts):
        if _could_open_a_job(sentences[number], is_first=not openings):
            last_request = number
            after_silence = number > 0 and prompt.time - prompts[number - 1].time > _SILENCE_BETWEEN_JOBS
            if not openings or after_silence or _NEW_JOB.search(prompt.text):
                openings.append(number)
                repos_of_job = set()
        if prompt.opens_job and number not in openings:
            openings.append(number)
            repos_of_job = set()
        if not went_to[number] or not openings or (number > 0 and went_to[number] == prompt.repo):
            repos_of_job |= {prompt.repo} if openings and number > openings[-1] and prompt.repo else set()
            continue
        # A job may span repos. Those that its opening names, and those that it has been to, are part of it.
        is_foreseen = (
            went_to[number] in repos_of_job or went_to[number].casefold() in prompts[openings[-1]].text.casefold()
        )
        had_a_repo = bool(repos_of_job or prompt.repo)
        if had_a_repo and not is_foreseen and last_request is not None and last_request > openings[-1]:
            openings.append(last_request)
            repos_of_job = set()
        repos_of_job.add(went_to[number])
    return openings


def distilled(prompts: list[Prompt], repo: str, characters: int) -> list[Prompt]:
    """The prompts with only the sentences that matter most, within about that many characters."""
    openings = set(job_openings(prompts, [sentences_in(prompt.text) for prompt in prompts], repo))
    kept: list[Said] = []
    for said in sorted(weigh(prompts, repo), key=lambda said: (said.role, said.precedence)):
        characters -= len(to_json(said.text)) + 60  # with what surrounds it in the record
        if characters < 0:
            break
        kept.append(said)
    texts: dict[int, list[str]] = {}
    for said in sorted(kept):
        texts.setdefault(said.prompt, []).append(said.text)
    # Dropping prompts makes silences where there were none, so each job's prompts get the time of its last.
    result, job_time = [], prompts[-1].time
    opens_next = False
    for number in reversed(range(len(prompts))):
        if opens_next:
            job_time = prompts[number].time
        if number in texts:
            result.append(Prompt(job_time, "", "\n\n".join(texts[number]), prompts[number].answers))
        opens_next = number in openings
        if opens_next and result:
            result[-1] = result[-1]._replace(opens_job=True)
    return result[::-1]


def gist_of(text: str, characters: int) -> str:
    """A long prompt's start and end, and the rules between them."""
    sentences = sentences_in(text)

    def importance(position: int) -> tuple[bool, bool, int]:
        from_an_end = min(position, len(sentences) - 1 - position)
        return (
            from_an_end > _LEADING_SENTENCES,
            sentences[position].kind not in (SentenceKind.STANDING, SentenceKind.RULE),
            from_an_end,
        )

    kept = []
    for position in sorted(range(len(sentences)), key=importance):
        characters -= len(sentences[position].text) + 2
        if characters < 0:
            break
        kept.append(position)
    return "\n\n".join(sentences[position].text for position in sorted(kept))


def _has_content(sentences: list[Sentence], repeats: int) -> bool:
    """A short prompt that comes again and again is small talk, in a language whose words we do not know."""
    kinds = {sentence.kind for sentence in sentences} - {SentenceKind.SMALL_TALK}
    return bool(kinds) and not (kinds == {SentenceKind.STATEMENT} and repeats >= _REPEATS_OF_CHATTER)


def _routine(sentences: list[list[Sentence]]) -> set[tuple[int, int]]:
    """Sentences that begin alike again and again are a job's routine, not its terms. The latest few are spared."""
    places: dict[str, list[tuple[int, int]]] = {}
    for number, of_prompt in enumerate(sentences):
        for position, sentence in enumerate(of_prompt):
            beginning = "".join(filter(str.isalpha, sentence.text.casefold()))[:_LETTERS_OF_A_BEGINNING]
            places.setdefault(beginning, []).append((number, position))
    return {place for alike in places.values() for place in alike[:-_REPEATS_OF_CHATTER]}


def _could_open_a_job(sentences: list[Sentence], *, is_first: bool) -> bool:
    kinds = {sentence.kind for sentence in sentences} - {SentenceKind.SMALL_TALK, SentenceKind.QUESTION}
    if is_first:
        return bool(kinds)
    length = sum(len(sentence.text.encode("utf-8", "replace")) for sentence in sentences)
    return SentenceKind.ORDER in kinds or (bool(kinds) and length > 20)


def _leading(sentences: list[Sentence]) -> list[int]:
    """The positions of the sentences that say what a prompt is about: its first order, among its first few."""
    telling = [position for position, sentence in enumerate(sentences) if sentence.kind is not SentenceKind.SMALL_TALK]
    orders = [position for position in telling if sentences[position].kind is SentenceKind.ORDER]
    return list(dict.fromkeys([*orders[:1], *telling]))[:_LEADING_SENTENCES]


def _role_in_this_job(sentence: Sentence, prompt: Prompt, is_featured: bool, repeats: int) -> Role | None:
    if sentence.kind is SentenceKind.RULE:
        return Role.PROHIBITION if forbids(sentence) else Role.CHOICE
    if sentence.kind is SentenceKind.SMALL_TALK:
        return Role.ASIDE if prompt.answers and sentence.text == prompt.text else None
    if is_featured:
        return Role.REQUEST_DETAIL
    if sentence.kind is SentenceKind.QUESTION or repeats >= _REPEATS_OF_CHATTER:
        return Role.ASIDE
    if prompt.answers:
        return Role.CHOICE
    if len(prompt.text) <= _SHORT_PROMPT:
        return Role.SHORT_PROMPT
    return Role.OTHER_REQUEST if sentence.kind is SentenceKind.ORDER else Role.ASIDE


def _role_in_earlier_job(sentence: Sentence, jobs_ago: int, *, opens_it: bool) -> Role | None:
    if sentence.kind is SentenceKind.RULE:
        return Role.LAST_JOBS_RULE if jobs_ago == 1 else Role.EARLIER_RULE
    if opens_it and jobs_ago == 1:
        return Role.OTHER_REQUEST
    return None


def _note(said: dict[str, Said], new: Said, question: str) -> None:
    """A sentence that is said again stands at its later place, with the better of its roles."""
    key = f"{question}\n{new.text}".casefold()
    if earlier := said.pop(key, None):
        new = new._replace(role=min(new.role, earlier.role))
    said[key] = new
