"""How many steps a prompt asks for: its list items, and the orders in its prose. It knows English only."""

import re

_MOST_CHARACTERS = 20_000


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_VERBS = _words("""
    add adjust analyse analyze apply archive audit automate backport benchmark build bump change check clean clone
    close commit compare compile configure convert copy create debug define delete deploy deprecate describe design
    disable document download draft drop edit enable ensure explain export extend extract fetch find finish fix format
    generate handle implement import improve initialize inspect install integrate investigate lint list load make
    measure merge migrate modify move open optimise optimize parse patch plan port prepare profile publish pull push
    read rebase rebuild redeploy refactor regenerate release remove rename reorganize repair replace reproduce rerun
    research resolve restart restore revert review rewrite run save scaffold search send set setup ship simplify split
    start stop submit summarise summarize support switch sync tag test tidy translate update upgrade upload validate
    verify wire wrap write
""")
# May stand before an order: "and then please", "after that", "could you", "I'd like you to".
_LEAD_INS = _words("""
    after afterwards also and but finally first firstly just kindly last lastly next now ok okay please pls second
    secondly so then third thirdly
""")
_REQUESTS = (
    *("can you", "could you", "would you", "will you", "can we", "i want you to", "i need you to", "i'd like you to"),
    *("i would like you to", "i want to", "i need to", "we need to", "you need to", "we should", "you should"),
    *("we have to", "we must", "let's", "let us", "help me", "go ahead", "be sure to", "remember to", "after that"),
)
_REQUEST_OPENERS = frozenset(request.split()[0] for request in _REQUESTS)
# Opens a clause that only says when or where, so that an order may still follow it.
_SETTINGS = _words("after as before for hello hey hi if in inside on once thanks to under using when while with")
# A word before one of these is a verb, even one that is not listed above...
_OBJECTS = _words("a all an both each every its my our the their these those your")
# ...unless it is one of these, or ends as no order does.
_NOT_ORDERS = _words("""
    about across against all am among are around at be because been behind between both by came can could did do during
    even except felt found from gave got had half have here how i into it left like love made maybe me might no not of
    oh or over per perhaps quite ran rather said saw should since such than thank that there though thought through
    today told took unless until via we went were what where whether which who why will without would wow wrote yet you
""")
# After these, the first word was the subject: "Build fails", "Test coverage is low".
_PREDICATES = _words("are aren't broke failed fails had has is isn't looks passed passes seems was were works")
_SUBJECTS = _words("he i it she they we you")
_QUESTIONS = _words("are can could did do does how is should what when where which who why would")
# A verb after one of these may head a chain that later verbs carry on: "It should build, test and ship".
_CHAIN_HEADS = _words("always can could i i'd i'll may might must often should they to usually we we'll will would you")
_FAILURES = _words("fail failed failing fails refuses unable")
# After a statement these are more often a noun or a past tense, unless an object shows otherwise.
_ALSO_NOUNS = _words("audit build design draft list load open patch plan release review search support tag test")
_ALSO_PAST = _words("read set split")
_THINGS = _words("bugs changes docs endpoints errors files fixes hooks notes pages routes scripts settings types")
_PRONOUNS = _words("it that them this")

_ITEM = r"[ \t]*+(?:[-*+•]|\(?\d{1,3}[.)]|(?i:step) \d{1,3}[:.)]|\[[ x]\])[ \t]++(?=\S)"
_SENTENCE_END = r"[.!?:]\s|\n"
_JOINT = r"[,;]| (?:and|then|&|->|→) "
_ORDINAL = r"(?:first|second|third|then|next|after that|finally|lastly)\b"


def count_steps(prompt: str) -> int:
    items: list[str] = []
    prose: list[str] = []
    for line in _lines_of_own_words(prompt):
        is_plain = line[:1].isalpha() and line[:5].lower() != "step "  # which spares compiling the pattern
        if not is_plain and re.match(_ITEM, line):
            items.append(line)
        else:
            prose.append(line)
    text = "\n".join(prose).lower().replace("’", "'")
    orders = sum(map(_orders_in, re.split(_SENTENCE_END, text)))
    # The order that introduces a list ("Fix these:") is no step of its own.
    introductions = sum(line.rstrip().endswith(":") for line in prose) if items else 0
    listed = len(items) + max(orders - introductions, 0)
    return max(listed, _numbered_in_line(" ".join([*items, text])), _named_in_turn(text))


def _lines_of_own_words(prompt: str) -> list[str]:
    """Without code and quotations, which are pasted and not asked for. Of a long text, the two ends."""
    text = "\n".join(prompt.split("```")[::2])
    if len(text) > _MOST_CHARACTERS:
        text = f"{text[: _MOST_CHARACTERS // 2]}\n{text[-_MOST_CHARACTERS // 2 :]}"
    return [line for line in text.splitlines() if not line.lstrip().startswith(">")]


def _numbered_in_line(text: str) -> int:
    """The length of a run such as "1) this 2) that 3) the other"."""
    count = 0
    for word in text.split():
        if word.lstrip("(") in (f"{count + 1})", f"{count + 1}."):
            count += 1
    return count if count > 1 else 0


def _named_in_turn(text: str) -> int:
    """The length of a run such as "first the parser, then the lexer", in which things stand for the work on them."""
    if "first" not in text:
        return 0
    text = re.sub(rf"\b({_ORDINAL}),", r"\1", text)
    longest = run = 0
    for clause in re.split(r"[,;.!:](?!\S)|\n|(?<!and) (?=(?:and )?then )", text):
        if not (clause := clause.strip()):
            continue
        turn = re.match(rf"(?:(?:and|ok|so|please|do) ){{0,3}}({_ORDINAL}) ", clause)
        words = clause[turn.end() :].split()[:16] if turn else []
        if not (turn and (_names_a_thing(words) or _is_order(words))):
            run = 0
        elif turn[1] == "first":
            run = 1
        elif run:
            run += 1
        longest = max(longest, run)
    return longest if longest > 1 else 0


def _names_a_thing(words: list[str]) -> bool:
    """Whether the words name a thing, as "the parser" and "docs" do, and "the dog barked" does not."""
    name, most_words = words, 1
    if words[0] in _OBJECTS:
        name, most_words = words[1:], 2
    if not name or len(name) > most_words or name[-1].endswith(("ed", "?")):
        return False
    # In "the dog barks" the last word is a verb, while "the unit tests" and "the api docs" are things.
    if len(name) == 2 and name[1].endswith("s") and name[1][:-1] not in _ALSO_NOUNS and name[1] not in _THINGS:
        return False
    return not any(word in known for word in name for known in (_NOT_ORDERS, _PREDICATES, _SUBJECTS, _LEAD_INS))


def _orders_in(sentence: str) -> int:
    """How many orders it holds. In "I tried to build, test and ship it", the later verbs go with "tried"."""
    orders, chained = 0, False
    statement: list[str] = []
    for clause in re.split(_JOINT, sentence):
        words = [word.strip('.!?*_"()') for word in clause.split()[:16]]
        start, asked = _skip_lead_in(words)
        proper = words[start:]
        expects_an_order = orders > 0 or asked or not statement
        if _is_order(proper) and (expects_an_order or (not chained and _turns_to(proper, statement))):
            orders += 1
        elif proper and words[0] not in _SETTINGS:
            statement = statement or proper
            chained = chained or _opens_chain(proper)
    return orders


def _opens_chain(words: list[str]) -> bool:
    """Whether the verbs of later clauses may belong to this one."""
    heads = (at for at, word in enumerate(words) if word in _CHAIN_HEADS and words[at - 1] not in _FAILURES)
    return words[0] in _QUESTIONS or any(_is_order(words[at + 1 :]) for at in heads)


def _turns_to(order: list[str], statement: list[str]) -> bool:
    """Whether it is plainly an order, as the "fix it" of "It is broken, fix it" is."""
    verb, *rest = order
    if verb not in _VERBS or not rest or (verb in _ALSO_PAST and statement[0] in _SUBJECTS):
        return False
    return verb not in _ALSO_NOUNS or rest[0] in _OBJECTS or rest[0] in _PRONOUNS


def _skip_lead_in(words: list[str]) -> tuple[int, bool]:
    """Where the clause proper starts, and whether what came before it was a request."""
    start, asked = 0, False
    while start < len(words):
        if request := _request_at(words[start:]):
            start += len(request)
            asked = True
        elif words[start] in _LEAD_INS:
            asked = asked or words[start] == "please"
            start += 1
        else:
            break
    return start, asked


def _request_at(words: list[str]) -> list[str]:
    """The words of the request, such as "could you", that these begin with. Empty if there is none."""
    if words[0] in _REQUEST_OPENERS:
        for request in map(str.split, _REQUESTS):
            if words[: len(request)] == request:
                return request
    return []


def _is_order(words: list[str]) -> bool:
    if not words or (_PREDICATES.intersection(words[1:3]) and words[1] not in _OBJECTS):
        return False
    verb = words[0]
    if verb in _VERBS:
        return True
    is_inflected = verb.endswith(("ed", "ing", "ly", "s")) and not verb.endswith("ss")
    could_be_verb = verb.isalpha() and not is_inflected
    known = verb in _NOT_ORDERS or verb in _SETTINGS
    return could_be_verb and not known and len(words) > 2 and words[1] in _OBJECTS
