"""The part of a prompt that the user wrote, without what was pasted into it or added by a harness."""

import re

_MOST_READ = 200_000
# A harness wraps its additions in tags such as <system-reminder> and <ide_selection>. HTML has no such names.
_TAGGED = r"(?s)<([a-z]{1,30}(?:[-_][a-z]{1,30}){1,4}|system|instructions|INSTRUCTIONS|file|skill|context)(?: [^<>]{0,300})?>.*?</\1>"  # noqa: E501
_AROUND_THE_USERS_WORDS = r"</?(?:user[-_](?:query|message|request)|command-args)>"
_WRITTEN_BY_A_HARNESS = (
    "This session is being continued from a previous conversation",
    "Caveat: The messages below",
    "Another language model started to solve this problem",
    "The conversation history before this point was compacted",
    "# AGENTS.md instructions for",
    "Read HEARTBEAT.md",
    "Pre-compaction memory flush",
    "Stop hook feedback",
)
_INJECTED_LINES = (
    "wtodo: ",
    "System: ",
    "[System",
    "[Request interrupted",
    "[Pasted text",
    "[Image",
    "[media attached",
)
_OUR_TITLES = ("# wtodo brief", "# wtodo hand-off")
_MACHINE_LINE = r"""(?x)
    (?:\[?\d{4}[-/]\d\d[-/]\d\d[ T]\d\d:\d\d | \[?\d\d:\d\d:\d\d | [A-Z][a-z]{2}\ +\d+\ \d\d:\d\d:\d\d | \[\ *\d+\.\d+\]
    | \[?(?:TRACE|DEBUG|INFO|NOTICE|WARN|WARNING|ERROR|FATAL|CRITICAL|FAILED|FAIL|PASSED|PASS)\b(?!:\ [A-Z]?[a-z']+\
    (?:not|use)\b)
    | (?:error|warning|fatal|panic|hint|remote)(?:\[\w+\])?:\  | npm\ (?:ERR!|WARN|error)
    | Traceback\ \( | File\ " | Caused\ by: | During\ handling\ of | [\w.]*(?:Error|Exception|Warning)(?::|$) | E\ \ 
    | at\ \S+\ ?\( | at\ \S+:\d | \S+\.\w{1,5}[:(]\d+[:,)] | \d{1,3}(?:\.\d{1,3}){3}\ 
    | [$%]\ \w | >>> | @@\  | diff\ --git | (?:\+\+\+|---)\  | \+(?!\ \w) | -(?:\ \ |\t) | [=_*#~-]{4,} |
    [{}\[\]|][^\w]*$ | "[^"]*":
    | (?:def|class)\ \w+.*:$ | import\ [\w.]+$ | from\ [\w.]+\ import\  | .*[{}]$ | .*\);$
    )"""  # noqa: W291
_SMALL_TALK_WORDS = frozenset(
    """
    a again agreed ah aha ahead all alright amazing and anyway awesome back be btw by can carry cheers come continue
    cool correct curious do does done excellent fair far fine for get go going good got gotcha great ha haha hello hey
    hi hm hmm huh i interesting is it it's job just k keep kk let's lgtm lol look looking looks lot love lovely makes
    me more morning much neat next nice now oh ok okay on one onward oops perfect please pls proceed ready really
    resume right see seems sense so sorry sound sounds step sure sweet that that's thank thanks then this thx to ty
    understood up us very we well with wonderful wondering work worked works wow yay yea yeah yep yes you yup
    alles aus bitte danke gerne gut ja klar mach machen passt prima schön sieht super weiter weitermachen
    adelante bien bueno claro continúa continua dale gracias genial listo muy perfecto sigue siguiente sí si vale
    favor por
    accord bon continuez d'accord merci oui parfait suite très vas vas-y allez-y y
    avanti bene certo grazie obrigada obrigado pode prosegui sim sì va vai ótimo
    bedankt door ga goed prima verder dalej dobrze dzięki tak devam evet tamam
    ага давай дальше да далее ладно ок отлично продолжай продолжайте спасибо хорошо
    好 好的 嗯 对 是的 可以 行 继续 请继续 继续吧 谢谢 下一个 不错 很好 繼續 謝謝
    はい 了解 了解です 続けて 続けてください ありがとう ありがとうございます いいね お願いします 次 次へ
    네 응 좋아 좋아요 계속 계속해 계속해줘 감사합니다 고마워 다음
    """.split()  # noqa: SIM905
)
_PUNCTUATION = dict.fromkeys(map(ord, ".,;:!?¡¿…()*~。，、！？"), " ")


def own_words(prompt: str) -> str:
    """Its lines are kept apart, since a list says where one thought ends."""
    if prompt.lstrip().startswith(_WRITTEN_BY_A_HARNESS):
        return ""
    if len(prompt) > _MOST_READ:
        prompt = _both_ends(prompt)
    if "</" in prompt:
        prompt = re.sub(_TAGGED, "\n", re.sub(_AROUND_THE_USERS_WORDS, "\n", prompt))
    if prompt.startswith("["):
        prompt = re.sub(r"^\[[^\]\n]{0,80}\d\d:\d\d[^\]\n]{0,30}\] ", "", prompt)  # a chat gateway's envelope
    lines = _outside_fences(prompt.strip().splitlines())
    lines = [line for line in lines if not line.startswith(_INJECTED_LINES) and "(untrusted" not in line]
    if len(lines) > 1:
        lines = _without_pasted(lines)
    return "\n".join(line.strip() for line in lines).strip()


def is_small_talk(text: str) -> bool:
    """Such as "ok go on". It says nothing about the work."""
    words = text.casefold().replace("’", "'").translate(_PUNCTUATION).split()
    return all(word in _SMALL_TALK_WORDS or not any(map(str.isalnum, word)) for word in words)


def is_question(text: str) -> bool:
    """A polite order, such as "can you add a test?", is none."""
    polite = ("can you", "could you", "would you", "will you", "can we", "could we", "please")
    return text.rstrip().endswith(("?", "？", "؟")) and not text.casefold().startswith(polite)


def _both_ends(prompt: str) -> str:
    """The middle of so long a text was pasted. A fence that opens in the head is closed again for the tail."""
    half = _MOST_READ // 2
    head, tail = prompt[:half].rpartition("\n")[0] or prompt[:half], prompt[-half:].partition("\n")[2] or prompt[-half:]
    return head + "\n```" * (head.count("```") % 2) + "\n" + "```\n" * (tail.count("```") % 2) + tail


def _outside_fences(lines: list[str]) -> list[str]:
    """Code in fences goes, and so does a brief of our own that a harness put in front of the prompt."""
    kept: list[str] = []
    fence, in_brief = "", False
    for line in lines:
        bare = line.strip()
        if fence:
            fence = "" if bare.startswith(fence) or bare.endswith(fence) else fence
        elif in_brief or bare.startswith(_OUR_TITLES):
            in_brief = bool(bare)
        elif bare.startswith("~~~"):
            fence = "~~~"
        else:
            pieces = line.split("```")
            fence = "```" if len(pieces) % 2 == 0 else ""
            kept.append(" ".join(pieces[::2]))
    return kept


def _without_pasted(lines: list[str]) -> list[str]:
    """A pasted line leaves an empty one, so that the lines around it are not read as one sentence."""

    shapes: dict[str, int] = {}
    for line in lines:
        shapes[_shape_of(line)] = shapes.get(_shape_of(line), 0) + 1

    def is_pasted(line: str) -> bool:
        bare = line.strip()[:400]
        is_list_item = bare.lstrip("0123456789")[:2] in ("- ", "* ", "• ", ". ", ") ")
        if is_list_item or not bare:
            return False
        is_mostly_signs = sum(char.isalpha() or char == " " for char in bare) < 0.6 * len(bare)
        is_one_of_a_series = shapes[_shape_of(line)] >= 4 and any(map(str.isdigit, bare))
        is_set_off = line.startswith(("    ", "\t", ">"))
        if is_set_off or is_mostly_signs or is_one_of_a_series:
            return True
        return not _is_plainly_prose(bare) and re.match(_MACHINE_LINE, bare) is not None

    return ["" if is_pasted(line) else line for line in lines]


def _is_plainly_prose(line: str) -> bool:
    """Most lines are, which spares a hook from compiling the long pattern."""
    first_word = line.partition(" ")[0].rstrip(",.")
    has_signs = any(sign in line.removesuffix(":") for sign in ':;(){}="')
    return first_word.isalpha() and first_word.istitle() and first_word not in ("E", "During") and not has_signs


def _shape_of(line: str) -> str:
    """The lines of a log begin alike, apart from their numbers."""
    return "".join(char for char in line[:40] if not char.isdigit())[:12]
