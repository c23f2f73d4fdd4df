"""The one mask that every text passes before a hook stores it.

It hides what is introduced as a secret, and each word that looks generated. Hiding too much costs little, so a doubt
goes to the mask. Mask a text before cutting it, since a cut may part a secret from the word that gives it away.
"""

import re

from workspace_todo.sessions import tokens

MASK = "[masked]"

_PRIVATE_KEY = r"(?s)-----BEGIN[ A-Z0-9_-]{0,60}PRIVATE KEY(?: BLOCK)?-----.*?(?:-----END [A-Z0-9 ]{0,60}-----|\Z)"
# Up to the last "@", since a password may hold "/" and "@" itself. A port and a path are no password.
_URL_PASSWORD = r"(://[^\s/:@]{0,100}:)(?!\d{2,5}/)\S{1,200}(?=@[\w\[])"
_OPTION_PASSWORD = r"""(?x)(
      \s(?:-u|-U|--user|--proxy-user)[ =]?["']?[^\s:"']{0,100}:
    | \b(?:mysql\w*|mariadb)\b[^\n|;&]{0,200}?\s-p
    | \bsshpass\ +-p\ *
    | \b(?:login|mongo\w*|zip|unzip)\b[^\n|;&]{0,200}?\s-[pP]\ +
    | \bsqlcmd\b[^\n|;&]{0,200}?\s-P\ *
    | \bredis-cli\b[^\n|;&]{0,200}?\s-a\ +
    | \b(?i:identified\ by)\ +
    )(?:'[^']{1,200}'|"[^"]{1,200}"|[^\s"']+)"""
_OPTION_SIGNS = (" -u", "-user", " -p", " -a ", "identified by")

# What follows one of these is a secret, whatever it looks like.
_PASSWORD_WORDS = (
    *("password", "passwd", "passphrase", "pass phrase", "passcode", "passwort", "kennwort", "wachtwoord", "heslo"),
    *("contraseña", "senha", "mot de passe", "hasło", "пароль", "密码", "密碼", "口令", "パスワード", "비밀번호"),
)
# These have everyday meanings too, so what follows must be assigned to them, or look made up.
_KEY_WORDS = (
    *("secret", "token", "key", "credentials", "credential", "creds", "bearer", "basic", "authorization", "auth"),
    *("cookie", "login", "pwd", "pw", "pass", "pin"),
    *("schlüssel", "clave", "clé", "chave", "ключ", "токен", "密钥", "令牌", "トークン", "토큰"),
)
_NAME_OF_A_SECRET = r"""(?x)
    (?P<word>{words}) (?P<tail>[_-][a-z0-9_-]{{1,30}}|\d{{1,2}}|s)? (?![a-z])
    [*_`"'\\\])]{{0,4}}
    (?:\ \([^()\n]{{1,40}}\) | \ (?:for|of|on|für|de|para|для)\ (?:\S{{1,40}}\ ){{0,4}}?\S{{1,40}}?(?=:|\ {verb}\b))?
    (?P<link>
        [ \t]{{0,80}} (?P<sign>:=|=>|->|[:=：|→>]|[-–—](?=\s)|value=) (?:[*_]{{1,2}}(?=\s))?
      | \s{{0,4}} (?P<verb>{verb}(?![a-z])|[是为為はが는은]) :?
    )?
    (?P<space>\s{{0,80}}) (?:(?:[|>]-?|```\w*)\s{{1,80}})?
    (?P<quote>\\{{0,3}}["'`“‘«]|\*\*)?
"""
_VERB = r"(?:is\ now|is\ set\ to|should\ be|will\ be|is|was|to|as|ist|lautet|es|est|é|je|это)"
_CLOSING_QUOTES = {"“": "”", "‘": "’", "«": "»"}
_LONGEST_VALUE = 400
_A_WORD = r"[^\s，。]+"
_TO_THE_END_OF_THE_CLAUSE = r"[^\s，。]+(?:(?<![.,;!?]) [^\s，。]+){0,7}"
_SAID_OF_A_PASSWORD = frozenset(
    """a also always an at bad be being blank correct empty for in invalid kept long missing never no not null of ok on
    only optional plain right sent set short shown still string str the too true false none valid visible weak with
    wrong""".split()  # noqa: SIM905
)
_WORDS_AROUND_A_PASSWORD = 8

_LONG_WORD = rf"(?P<name>[A-Za-z_-]{{1,40}}=(?!=))?(?P<word>[A-Za-z0-9_+/.~%|:=-]{{{tokens.SHORTEST},}})"
_COMMIT_ID = r"[0-9a-f]{40}(?:(?:\.\.\.?[0-9a-f]{7,40})|[~:][\w./-]*)?"
_SPEAKS_OF_GIT = r"(?i)commit|\bgit|revert|cherry|\bsha|\bhash|merge|rebas|checkout|bisect|\bhead\b|\brev\b|\bdiff"
_SHORT_COMMIT_ID = 12
_SHORTEST_TOKEN_IN_A_PATH = 20


def masked(text: str) -> str:
    """The text with each key, token and password replaced by MASK. Paths, refs and commit ids stay readable."""
    # Each pattern is compiled only for a text that could match it, since a hook runs this on every command.
    lower = text.lower()
    if "private key" in lower:
        text = re.sub(_PRIVATE_KEY, MASK, text)
    if "://" in text and "@" in text:
        text = re.sub(_URL_PASSWORD, rf"\1{MASK}", text)
    if any(sign in lower for sign in _OPTION_SIGNS):
        text = re.sub(_OPTION_PASSWORD, rf"\1{MASK}", text)
    if names := [word for word in (*_PASSWORD_WORDS, *_KEY_WORDS) if word in lower]:
        text = _without_named_secrets(text, names)
    if any(name in _PASSWORD_WORDS for name in names):
        text = "\n".join(_without_words_near_a_password(line) for line in text.split("\n"))
    return re.sub(_LONG_WORD, _without_token, text)


def _without_named_secrets(text: str, names: list[str]) -> str:
    """As in `API_KEY=…`, `--password …` and "the password is …"."""
    pattern = re.compile(_NAME_OF_A_SECRET.format(words="|".join(map(re.escape, names)), verb=_VERB), re.IGNORECASE)
    pieces = []
    copied = position = 0
    while found := pattern.search(text, position):
        value = _value_after(found)
        position = found.end("word")
        if _is_secret(found, value):
            pieces += [text[copied : found.end()], MASK]
            copied = position = found.end() + len(value)
    return "".join(pieces) + text[copied:]


def _value_after(name: re.Match[str]) -> str:
    rest = name.string[name.end() : name.end() + _LONGEST_VALUE].partition("\n")[0]
    if quote := name["quote"]:
        closing = re.search(rf"(?<!\\){re.escape(_CLOSING_QUOTES.get(quote, quote))}", rest)
        if closing:
            return rest[: closing.start()]
    first_word = re.match(_A_WORD, rest)
    if not first_word:
        return ""
    may_hold_spaces = "phrase" in name["word"].lower() or (_is_password(name) and name["sign"] == ":")
    if may_hold_spaces and first_word[0].isalpha():
        first_word = re.match(_TO_THE_END_OF_THE_CLAUSE, rest) or first_word
    return first_word[0].rstrip(".,;\"'`")


def _is_password(name: re.Match[str]) -> bool:
    return name["word"].lower() in _PASSWORD_WORDS


def _is_secret(name: re.Match[str], value: str) -> bool:
    names_a_variable = re.fullmatch(r"\$[A-Z_]+|\$\{[\w{} .]+\}", value)
    if not value or names_a_variable or value.startswith(MASK):
        return False
    before = name.string[max(name.start() - 3, 0) : name.start()]
    is_an_option = before.endswith("--") or (before.endswith("-") and name["space"] == " ")
    is_given = bool(name["link"] or name["space"] or name["quote"])
    if not is_given or (not name["link"] and value.startswith("--")):
        return False
    if _is_password(name):
        if name["sign"] in ("=", ":", "：", ":=", "=>", "value=") or name["quote"] or is_an_option:
            return True
        if name["link"] and not name["tail"]:
            return value.lower() not in _SAID_OF_A_PASSWORD and not (value.isalpha() and value.endswith("ed"))
        return _looks_made_up(value, 4)
    if is_an_option and name["word"].lower() in ("token", "secret", "pass") and not name["tail"]:
        return True
    return _is_secret_key(name, value, before)


def _is_secret_key(name: re.Match[str], value: str, before: str) -> bool:
    word = name["word"]
    is_in_camel_case = before[-1:].islower() and word.istitle()
    is_in_a_longer_name = before.endswith(("_", "-")) or before.lower() == "api" or is_in_camel_case
    is_end_of_another_word = before[-1:].isalpha() and word.islower()  # as in "monkey" and "bypass"
    if (is_end_of_another_word and not is_in_a_longer_name) or name["tail"] == "s" or _is_a_path(value):
        return False
    if word.lower() == "pin" and value.isdigit():
        return True
    is_plain_name = word.lower() in ("key", "auth", "login", "basic", "pass", "pin") and not is_in_a_longer_name
    is_assigned = name["sign"] in ("=", ":", ":=", "=>") and "\n" not in name["space"]
    if is_assigned and (word.isupper() or not is_plain_name):
        return not re.fullmatch(r"(?i)bearer|basic|token|true|false|\d{1,4}", value)
    return _looks_made_up(value, 8)


def _looks_made_up(word: str, shortest: int) -> bool:
    """It has a digit, or a sign that prose does not put inside a word."""
    if len(word) < shortest or _is_a_path(word) or re.fullmatch(r"[\w.-]+#[\w./-]+", word):  # or a ref
        return False
    return re.search(r"\d|[!@#$%^&*+?~]\w|\w[@#$%^&+~]", word) is not None


def _is_a_path(word: str) -> bool:
    return re.fullmatch(r"(?:https?:/|~|\.{0,2})(?:/[\w.@-]+){2,}/?|[\w./-]+\.[a-z]{1,5}(?::\d+)*", word) is not None


def _without_words_near_a_password(line: str) -> str:
    """A sentence may put any words between the two, as in "use Wint3r88 as the admin's password"."""
    words = line.split(" ")
    near: set[int] = set()
    for place, word in enumerate(words):
        if any(name in word.lower() for name in _PASSWORD_WORDS) and not _is_a_path(word):
            near.update(range(max(place - _WORDS_AROUND_A_PASSWORD, 0), place + _WORDS_AROUND_A_PASSWORD + 1))
            near.discard(place)
    for place in near.intersection(range(len(words))):
        bare = words[place].strip(".,;:()\"'`*")
        is_a_number_or_code = re.search(r"[=(\[]|://|^[\d.:-]+$|^[0-9a-f]{7,40}$", bare)
        if bare.isascii() and _looks_made_up(bare, 7) and not is_a_number_or_code:
            words[place] = words[place].replace(bare, MASK)
    return " ".join(words)


def _without_token(found: re.Match[str]) -> str:
    name, word = found["name"] or "", found["word"].rstrip(".:")
    punctuation = found["word"][len(word) :]
    if tokens.is_random(name + word) and not tokens.is_readable(name):
        name, word = "", name + word
    before = found.string[max(found.start() - 80, 0) : found.start()].rpartition("\n")[2] + name
    return name + _without_random_parts(word, before) + punctuation


def _without_random_parts(word: str, before: str) -> str:
    if re.fullmatch(_COMMIT_ID, word):
        # Some tokens look just like one. Where nothing speaks of git, only as much stays as names a commit.
        return word if re.search(_SPEAKS_OF_GIT, before) else word[:_SHORT_COMMIT_ID] + MASK
    parts = word.split("/")
    has_a_name = any(len(part) >= 3 and part.islower() and tokens.is_readable(part) for part in parts[:-1])
    is_a_path = len(parts) > 1 and (_is_a_path(word) or "://" in word or (has_a_name and not _is_base64(word)))
    if not is_a_path:
        return MASK if _is_token(word) else word
    shown: list[str] = []
    for part in parts:
        is_commit = re.fullmatch(_COMMIT_ID, part) and shown[-1:] in (["commit"], ["commits"], ["blob"], ["tree"])
        follows_a_token = shown[-1:] == [MASK] and not tokens.is_readable(part)  # a token may hold a slash
        is_token = tokens.is_issued(part) or (len(part) >= _SHORTEST_TOKEN_IN_A_PATH and _is_token(part))
        shown.append(MASK if follows_a_token or (is_token and not is_commit) else part)
    return "/".join(shown)


def _is_base64(word: str) -> bool:
    return re.fullmatch(r"[A-Za-z0-9+/]+=*", word) is not None and tokens.is_random(word)


def _is_token(word: str) -> bool:
    # A file's name may hold a short hash, as a migration's or a bundle's does.
    if re.fullmatch(r"[\w.-]+\.[a-z]{1,5}(?::\d+)*", word) and not re.search(r"[A-Za-z0-9]{20}", word):
        return tokens.is_issued(word)
    return tokens.is_issued(word) or tokens.is_random(word)
