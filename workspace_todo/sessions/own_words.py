"""The part of a prompt that came from the user, without what a harness added to it."""

import re

# A harness wraps its additions in tags such as <system-reminder> and <ide_selection>. HTML has no such names.
_TAG = (
    r"<(/?)([a-z]{1,30}(?:[-_][a-z]{1,30}){1,4}|system|instructions|INSTRUCTIONS|file|skill|context)(?: [^<>]{0,300})?>"
)
_AROUND_THE_USERS_WORDS = r"</?(?:user[-_](?:query|message|request)|command-args)>"
_GATEWAYS_ENVELOPE = r"^\[[^\]\n]{0,80}\d\d:\d\d[^\]\n]{0,30}\] "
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
    "[Image: ",
    "[media attached",
)
_OUR_TITLES = ("# wtodo brief", "# wtodo hand-off")


def own_words(prompt: str) -> str:
    """What the user typed or pasted. Empty for a prompt that a harness wrote."""
    if prompt.lstrip().startswith(_WRITTEN_BY_A_HARNESS):
        return ""
    if "</" in prompt:
        prompt = _without_tagged(re.sub(_AROUND_THE_USERS_WORDS, "\n", prompt))
    if prompt.startswith("["):
        prompt = re.sub(_GATEWAYS_ENVELOPE, "", prompt)
    kept = []
    in_our_brief = False  # a harness may put it in front of the prompt, with an empty line after it
    for line in prompt.strip().splitlines():
        if in_our_brief or line.strip().startswith(_OUR_TITLES):
            in_our_brief = bool(line.strip())
        elif not line.startswith(_INJECTED_LINES) and "(untrusted" not in line:
            kept.append(line)
    return "\n".join(kept).strip()


def _without_tagged(prompt: str) -> str:
    """Each tag that is closed goes, with what it holds. One that is never closed is the user's markup."""
    tags = list(re.finditer(_TAG, prompt))
    last_closed_at = {tag[2]: tag.start() for tag in tags if tag[1]}
    kept = []
    kept_from = 0
    open_name = None
    for tag in tags:
        is_closing, name = bool(tag[1]), tag[2]
        if open_name is None and not is_closing and last_closed_at.get(name, 0) > tag.start():
            kept.append(prompt[kept_from : tag.start()])
            open_name = name
        elif is_closing and name == open_name:
            kept_from, open_name = tag.end(), None
    return "\n".join([*kept, prompt[kept_from:]])
