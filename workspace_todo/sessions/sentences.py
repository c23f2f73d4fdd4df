"""The sentences of a prompt, and what kind of thing each says. No model is asked: a few words give most kinds away."""

import re
from enum import Enum, auto
from typing import NamedTuple

from workspace_todo.sessions.own_words import is_question, is_small_talk
from workspace_todo.sessions.steps import holds_an_order

_LONGEST = 300
_WORD = re.compile(r"[\w']+")


class SentenceKind(Enum):
    STANDING = auto()
    """A rule that is meant to outlast the job."""
    RULE = auto()
    """A limit, a choice or a correction."""
    ORDER = auto()
    STATEMENT = auto()
    """Whatever is not recognised, as most sentences outside English are not."""
    QUESTION = auto()
    SMALL_TALK = auto()


class Sentence(NamedTuple):
    text: str
    kind: SentenceKind


class _AnyOf:
    """`words` match whole, and `_` in one stands for a space. `parts` are for scripts that have no spaces."""

    def __init__(self, words: str, parts: str = "") -> None:
        # Most are plain words, and looking those up is far quicker than compiling and trying a pattern.
        self._plain = frozenset(filter(str.isalpha, words.split()))
        phrases = "|".join(word.replace("_", " ") for word in words.split() if word not in self._plain)
        self._phrases = re.compile(rf"(?<![\w'])(?:{phrases})(?![\w'])")
        self._parts = parts.split()

    def is_in(self, text: str) -> bool:
        if not self._plain.isdisjoint(_WORD.findall(text)) or self._phrases.search(text):
            return True
        return not text.isascii() and any(re.search(part, text) for part in self._parts)


_STANDING = _AnyOf(
    """always from_now_on from_here_on going_forward in_future in_the_future every_time each_time whenever as_a_rule
    in_general in_(?:any|every|all) (?:never|don't)_ever in_all_repos house_rule
    immer ab_jetzt ab_sofort künftig siempre de_ahora_en_adelante a_partir_de_ahora toujours désormais dorénavant
    sempre d'ora_in_poi altijd voortaan zawsze всегда впредь отныне""",
    "总是 始终 一律 以后 今后 永远 常に 今後 いつも 항상 앞으로",
)
_PROHIBITION = _AnyOf(
    r"""never don't dont do_not must mustn't shouldn't should_not may_not cannot_use can't_use not_allowed forbidden
    avoid no_(?:new|more|other|extra|need) off[_-]limits hands_off under_no stay_(?:away|out) refrain stop_\w+ing
    nie niemals nicht kein(?:e[nmrs]?)? muss müssen darf dürfen ohne nunca jamás jamais no_\w+(?:es|as) debe(?:n|s)?
    sin ne_\w+_(?:pas|plus|rien) n'\w+_(?:pas|plus|rien) aucune? pas_de doit doivent sans não deve sem mai senza
    non_\w+re nooit niet geen moet zonder nigdy musi bez asla
    не никогда нельзя без должен должна должно должны""",
    "不要 别 不能 不得 禁止 不许 不准 不用 必须 必須 务必 请勿 "
    "ないで ないこと 必ず 使わず 不可 지_마 지\\s?마 말고 금지 반드시 절대",
)
_LIMIT_OR_CHOICE = _AnyOf(
    r"""only without unless instead rather prefer(?:red|s)? make_sure be_sure ensure remember important careful
    (?:has|have|needs?|got|ought)_to should shall required? at_(?:most|least) no_(?:later|longer|bigger|larger)
    max(?:imum)? limit (?:under|below|within|above)_\d+\w* keep leave stick stays? remains? as[_-]is alone untouched
    heads[_-]up (?:settled|agreed)_on let's_(?:call|name) belongs? use using go_with going_with let's_(?:go|take|do)
    (?:we|i)(?:'ll|_will)_(?:go|take|review|do) decided? chose choose pick target name_it call_it
    ask_(?:me|first|before) before_(?:you|\w+ing) wait_(?:for|until) deadline compatible skip ignore hold_off frozen
    read-only actually scratch_that on_second_thoughts? correction i_meant i_said i_changed_my_mind change_of_plans?
    wrong after_all make_(?:that|it) switch_to back_to no_wait option_\w
    bleib(?:t|en)? finger_weg nur statt anstatt lieber doch bitte_immer verwende benutze nimm soll(?:en|te)? solo sólo
    solamente en_vez en_lugar usa mejor seulement uniquement plutôt au_lieu utilise finalement apenas somente invece
    alleen gebruik tylko zamiast только вместо лучше используй""",
    "只能 只用 仅 改用 改成 改为 换成 而不是 使用 保持 其实 "
    "だけ のみ ではなく 代わりに 使って やっぱり 대신 만\\s 사용",
)
# "No, the other one", "No tabs.", "…, not 3.12"
_CONTRAST = re.compile(
    r"^(?:no|nope|nein|non|não|нет|not|nothing|none)\b(?! (?:problem|worries|idea|bad|sure|rush))"
    r"|[,;] (?:and |but )?(?:not|no) "
)
# These hold a word of a rule, and are none.
_NO_RULE = re.compile(
    r"\b(?:i|we) (?:don't|do not|dont) (?:know|understand|see|get|think|remember|mind)\b"
    r"|\bnever ?mind\b|\bdon't worry\b|\bkeep (?:going|it up|at it)\b|\bmust (?:have|admit)\b"
    r"|\b(?:i've|i have|i) never\b|\bshould be (?:fine|ok|good)\b"
)
_WISH = _AnyOf(
    "i_(?:want|need) we_(?:want|need) i'd_like we'd_like i_would_like the_(?:goal|job|task|plan)_is your_(?:job|task)"
)

_END = r"(?<=[.!?…])(?<!e\.g\.)(?<!i\.e\.)(?<!vs\.)(?<!\bcf\.)(?<!^\d\.)\s+|(?<=[。！？])"
_LIST_MARK = re.compile(r"(?:[-*+•]|\d{1,3}[.)]) +")


def sentences_in(text: str) -> list[Sentence]:
    sentences = []
    under_a_rule = False
    for line, is_list_item in _unwrapped(text):
        pieces = [piece for sentence in re.split(_END, line) for piece in _short_enough(sentence.strip()) if piece]
        found = [Sentence(piece, _kind_of(piece)) for piece in pieces]
        if is_list_item and under_a_rule:
            found = [
                one if one.kind is SentenceKind.STANDING else one._replace(kind=SentenceKind.RULE) for one in found
            ]
        elif not is_list_item:
            under_a_rule = line.endswith((":", "：")) and _introduces_rules(line)
        sentences += found
    return sentences


def _introduces_rules(line: str) -> bool:
    names_them = re.search(
        r"rule|constraint|requirement|convention|regel|regla|règle|правил|规则|ルール", line.casefold()
    )
    return names_them is not None or _kind_of(line) in (SentenceKind.STANDING, SentenceKind.RULE)


def _kind_of(sentence: str) -> SentenceKind:
    words = _telling_words(sentence)
    if is_small_talk(words):
        return SentenceKind.SMALL_TALK
    if is_question(sentence):
        return SentenceKind.QUESTION
    if _STANDING.is_in(words):
        return SentenceKind.STANDING
    if _PROHIBITION.is_in(words) or _LIMIT_OR_CHOICE.is_in(words) or _CONTRAST.search(words):
        return SentenceKind.RULE
    return SentenceKind.ORDER if holds_an_order(sentence) or _WISH.is_in(words) else SentenceKind.STATEMENT


def forbids(sentence: Sentence) -> bool:
    """Of the rules, these cost the most when they are forgotten."""
    return _PROHIBITION.is_in(_telling_words(sentence.text))


def _telling_words(sentence: str) -> str:
    return _NO_RULE.sub("", sentence.casefold().replace("’", "'"))


def _unwrapped(text: str) -> list[tuple[str, bool]]:
    """Each paragraph or list item on one line, and whether it is a list item."""
    lines: list[tuple[str, bool]] = []
    previous = ""
    for line in text.splitlines():
        mark = _LIST_MARK.match(line)
        was_wrapped = len(previous) >= 50 and previous[-1] not in ".!?:。！？：" and not mark
        if line and was_wrapped:
            lines[-1] = (f"{lines[-1][0]} {line}", lines[-1][1])
        elif line:
            lines.append((line[mark.end() :] if mark else line, mark is not None))
        previous = line
    return lines


def _short_enough(sentence: str) -> list[str]:
    """A sentence that runs on is cut between clauses, so that a rule at its end can be kept alone."""
    pieces = []
    while len(sentence) > _LONGEST:
        head = sentence[:_LONGEST]
        clause_end = max(head.rfind(mark) for mark in (", ", "; ", " - ", " — ", "，", "；", "、"))
        cut = clause_end if clause_end > _LONGEST // 3 else head.rfind(" ")
        cut = cut + 1 if cut > 0 else _LONGEST
        pieces.append(sentence[:cut].strip())
        sentence = sentence[cut:].strip()
    return [*pieces, sentence]
