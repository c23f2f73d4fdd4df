"""Statuses: the words and emoji in which people say how far a task is."""

import re
from typing import NamedTuple

from workspace_todo.formats.core.boxes import NO_LEGEND, Legend
from workspace_todo.model import BLOCKED, DEFERRED, IN_REVIEW, State

PICTURE = r"[\u2300-\u23ff\u25a0-\u27bf\u2b00-\u2bff\U0001f300-\U0001faff]"

_STATES = (State.OPEN, State.ACTIVE, State.DONE, State.CANCELLED)
# For each language: open, active, done and cancelled. The first of each is the one that wtodo writes.
_WORDS = (
    (
        "todo|to do|to-do|open|pending|planned|not started|not done|not implemented|backlog|new|ready|proposed|idea"
        "|next|queued|draft|unstarted|incomplete|missing|future",
        "in progress|in-progress|in_progress|inprogress|wip|doing|started|ongoing|active|partial|partially done"
        "|in development|underway|work in progress",
        "done|complete|completed|finished|fixed|resolved|closed|shipped|implemented|merged|released|delivered|landed",
        "cancelled|canceled|wontfix|won't fix|won't do|dropped|rejected|obsolete|skipped|abandoned|duplicate"
        "|superseded|removed",
    ),
    (
        "待办|未完成|未开始|待开始|待处理|待实现|待修复|计划中|待开发",
        "进行中|開發中|开发中|進行中",
        "已完成|完成|已修复|已解决|已实现|已关闭",
        "已取消|取消|已废弃|已放弃",
    ),
    ("未着手|未対応", "対応中|作業中", "完了|対応済み|対応済|済", "中止"),
    ("대기|예정", "진행 중|진행중", "완료", "취소"),
    ("offen|geplant", "in arbeit", "erledigt|fertig|abgeschlossen", "verworfen"),
    ("à faire|a faire", "en cours", "terminé|terminée|fait", "annulé"),
    ("pendiente|por hacer", "en curso|en progreso", "hecho|completado|completada|terminado|resuelto", "cancelado"),
    ("pendente|a fazer", "em andamento", "concluído|concluída|feito", "cancelada"),
    ("не начато|запланировано|открыто", "в работе|в процессе", "готово|выполнено|сделано|завершено", "отменено"),
)
_HELD = {
    **dict.fromkeys(("blocked", "waiting", "on hold"), (State.OPEN, BLOCKED)),
    **dict.fromkeys(("deferred", "parked", "postponed", "paused"), (State.OPEN, DEFERRED)),
    **dict.fromkeys(("in review", "in_review", "review", "needs review"), (State.ACTIVE, IN_REVIEW)),
}
# Beside a ✅, people use ❌ for "not yet".
_EMOJI = ("⬜🔲☐◻□🔳❌⏳⌛⭕🔜📋📝⚪", "🚧🔄🔨🏗", "✅✔☑✓", "🚫")
# Before a title these give its priority or its topic. Only in a cell or a field do they give its state.
_IN_A_FIELD_ONLY = {
    "🟢": State.DONE,
    "🟡": State.ACTIVE,
    "🔴": State.OPEN,
    "🔵": State.OPEN,
    "⏸": State.OPEN,
    "⚠": State.ACTIVE,
}
UNMISTAKABLE_EMOJI = "⬜🔲☐◻□🔳✅✔☑✓"

_STATE_OF_WORD = {
    word: (state, "") for row in _WORDS for state, words in zip(_STATES, row, strict=True) for word in words.split("|")
} | _HELD
_STATE_OF_EMOJI = {emoji: state for state, some in zip(_STATES, _EMOJI, strict=True) for emoji in some}
_WORD = rf"(?i:{'|'.join(sorted(_STATE_OF_WORD, key=len, reverse=True))})(?![a-zA-Z-])"
_SHORTCODES = {
    **dict.fromkeys((":white_check_mark:", ":heavy_check_mark:", ":ballot_box_with_check:"), "✅"),
    **dict.fromkeys((":white_large_square:", ":black_square_button:"), "⬜"),
    ":construction:": "🚧",
    ":x:": "❌",
}
_SIGN = rf"(?:[{''.join(_STATE_OF_EMOJI)}]\ufe0f?|\[[ xX]\]|{'|'.join(_SHORTCODES)})"
_ANY_SIGN = rf"(?:{_SIGN}|[{''.join(_IN_A_FIELD_ONLY)}]\ufe0f?)"
_IN_CAPITALS = rf"(?=[A-Z]{{3}}){_WORD}"

_SIGN_AND_WORD = rf"(?:(?P<sign>{_ANY_SIGN}) *+)?[*_`]*(?P<word>{_WORD})"
_IN_A_FIELD = rf"[\s*_`\[~]*?(?P<status>{_SIGN_AND_WORD}|(?P<alone>{_ANY_SIGN}))"

_STATUSES_BEFORE = (
    rf"(?:\*\*|`)?\[(?:{_SIGN} ?)?{_WORD}\](?:\*\*|`)?:?",  # [done]
    rf"\({_IN_CAPITALS}\)",  # (DONE)
    rf"{_SIGN}(?: ?(?:\*\*)?{_IN_CAPITALS}(?:\*\*)?(?::| [-–—]))?",  # ✅, or ✅ DONE:
    rf"(?:\*\*)?{_IN_CAPITALS}(?::\*\*|\*\*:?|:| [-–—])",  # DONE:
    r"(?:TODO|DONE)(?= [^A-Z]| [A-Z][^A-Z])",  # unless the title is in capitals too
)
_GAP = r"(?:\s++|(?<=[^\x00-\x7f]))"  # an emoji needs none
_LEADING = rf"(?:{'|'.join(_STATUSES_BEFORE)}){_GAP}(?=\S)"

_WHEN = r"(?:,? \(?(?:in )?v?[0-9][\w./-]{0,20}\)?)?"  # a date or a version
_STATUSES_AFTER = (
    rf" *+[-–—:] ++(?:{_SIGN} ?)?[*_]{{0,2}}{_IN_CAPITALS}[*_]{{0,2}}",  # — SHIPPED
    rf" ++[*_]{{0,2}}[(\[](?:{_SIGN} ?)?{_WORD}{_WHEN}[)\]][*_]{{0,2}}",  # (done in 1.2)
    rf" ++(?:[-–—] )?[✅✔☑✓🚧]\ufe0f?(?: ?[*_(]{{0,3}}{_WORD}[*_)]{{0,3}}{_WHEN})?",  # ✅, or ✅ Done
    r" ++(?:DONE|COMPLETED?|SHIPPED)",
)
_TRAILING = rf"(?<=\S)(?:{'|'.join(_STATUSES_AFTER)})(?:(?<=[A-Z*]){_WHEN})?(?: ?✅)?\s*+$"
_LONGEST_TRAILING = 60


class SaidState(NamedTuple):
    state: State
    tag: str
    """For a state that is none of ours, such as blocked."""
    start: int
    end: int
    """Where it is said, with its brackets and its gap if it stands beside a title."""

    @property
    def tags(self) -> tuple[str, ...]:
        return (self.tag,) if self.tag else ()


def in_a_field(text: str, legend: Legend = NO_LEGEND) -> SaidState | None:
    """What a cell or a `Status:` field starts with. A word counts for more than the emoji before it."""
    found = re.match(_IN_A_FIELD, text[:200])
    has_a_word = found is not None and found["word"]
    if text[:1] in legend and not has_a_word:
        end = 2 if text[1:2] == "\ufe0f" else 1
        return SaidState(*legend[text[0]], 0, end)
    if found is None:
        return None
    if found["word"]:
        state, tag = _STATE_OF_WORD.get(found["word"].lower(), (State.OPEN, ""))
    else:
        state, tag = _state_of_sign(found["alone"]), ""
    return SaidState(state, tag, *found.span("status"))


def before_title(text: str, legend: Legend = NO_LEGEND) -> SaidState | None:
    if text[:1].islower() or (text[:1].isupper() and text[1:2].islower()):
        return None  # as most titles begin, and no status does
    found = re.match(_LEADING, text[:200])
    has_a_word = found is not None and any(map(str.isalpha, found[0]))
    if text[:1] in legend and not has_a_word and (title := text[1:].lstrip("\ufe0f ")):
        return SaidState(*legend[text[0]], 0, len(text) - len(title))
    return _said_in(found[0], *found.span()) if found else None


def after_title(text: str) -> SaidState | None:
    """The status that ends a text. A word for "open" is none here: "(new)" or "(planned)" belongs to the title."""
    if text[-2:].islower() and text[-1].isalpha() and text[-_LONGEST_TRAILING:].isascii():
        return None
    offset = max(len(text) - _LONGEST_TRAILING, 0)
    found = re.search(_TRAILING, text[offset:])
    if found is None:
        return None
    said = _said_in(found[0], offset + found.start(), len(text))
    says_only_open = said.state == State.OPEN and not said.tag
    return None if says_only_open and "TODO" not in found[0] else said


def is_only_a_state(text: str) -> bool:
    return " ".join(re.sub(r"[\W_]+", " ", text.lower()).split()) in _STATE_OF_WORD


def restyled(status: str, state: State) -> str:
    """The status for another state, in the same language, letter case and dress."""
    column = _STATES.index(state)

    def sign(found: re.Match[str]) -> str:
        if found[0].startswith("["):
            return "[ ]" if state in (State.OPEN, State.ACTIVE) else "[x]"
        return _EMOJI[column][0]

    def word(found: re.Match[str]) -> str:
        old = found[0]
        row = next((row for row in _WORDS if old.lower() in "|".join(row).split("|")), _WORDS[0])
        new = row[column].partition("|")[0]
        if old.isupper():
            return new.upper()
        return new.capitalize() if old[0].isupper() else new

    without_remark = re.sub(r",? (?:\((?:in )?v?[0-9][\w./-]*\)|(?:in )?v?[0-9][\w./-]*)", "", status)
    with_new_sign = re.sub(rf"{_ANY_SIGN}|{PICTURE}\ufe0f?", sign, without_remark)
    return re.sub(rf"(?<![\w:]){_WORD}", word, with_new_sign, count=1)


def _said_in(status: str, start: int, end: int) -> SaidState:
    sign = re.search(_SIGN, status)
    if word := re.search(rf"(?<![a-zA-Z]){_WORD}", status.replace(sign[0], " ") if sign else status):
        return SaidState(*_STATE_OF_WORD.get(word[0].lower(), (State.OPEN, "")), start, end)
    return SaidState(_state_of_sign(sign[0]) if sign else State.OPEN, "", start, end)


def _state_of_sign(sign: str) -> State:
    if sign.startswith("["):
        return State.OPEN if sign == "[ ]" else State.DONE
    emoji = _SHORTCODES.get(sign, sign)[0]
    return _STATE_OF_EMOJI.get(emoji) or _IN_A_FIELD_ONLY[emoji]
