"""Taking keys, tokens and passwords out of a text before it is stored.

A hook runs this on every prompt and command, so each pattern is compiled only for a text that could match it.
"""

import re

MASK = "[masked]"

_PRIVATE_KEY = r"-----BEGIN [A-Z ]{0,40}PRIVATE KEY(?: BLOCK)?-----(?s:.*?)(?:-----END [A-Z ]{0,60}-----|\Z)"
_URL_PASSWORD = r"(://[^\s/:@]{0,100}:)[^\s/]{1,200}(?=@)"
_OPTION_PASSWORD = r"""(\s(?:-u|--user)[ =]?["']?[^\s:"']{1,100}:|\b(?:mysql\w*|mariadb)\b[^\n|;&]{0,200}?\s-p|\bsshpass -p ?|\blogin\b[^\n|;&]{0,200}?\s-p |\bredis-cli\b[^\n|;&]{0,200}?\s-a )(?:'[^']*+'|"[^"]*+"|[^\s"']++)"""  # noqa: E501
_OPTION_SIGNS = (" -u", "--user", " -p", " -a ")

# What follows one of these is a secret, whatever it looks like.
_PASSWORD_WORDS = (
    *("password", "passwd", "passphrase", "passcode", "passwort", "kennwort", "wachtwoord", "contraseña", "senha"),
    *("mot de passe", "hasło", "пароль", "密码", "密碼", "パスワード", "비밀번호"),
)
# These have everyday meanings too, so what follows must be assigned to them, or look made up.
_KEY_WORDS = (
    *("secret", "token", "key", "credential", "bearer", "basic", "auth", "pwd", "pass", "pin"),
    *("schlüssel", "clave", "clé", "chave", "ключ", "токен", "密钥", "令牌", "トークン", "토큰"),
)
_LINKING = r"is now|is|was|to|ist|lautet|es|est|é|это"
_OF_WHAT = r"(?: (?:for|of|on|für|de|para|для) (?:\S{1,40} ){0,2}?\S{1,40}?(?=:| (?:is|ist|es|est|é) ))?"
_VALUE = r"""(?P<value>"[^"\n]{1,200}"|'[^'\n]{1,200}'|`[^`\n]{1,200}`|[^\s"'`,;&，。]{1,400}+)"""
_SAID_OF_A_PASSWORD = frozenset(
    """a also always an at bad be blank correct empty for in invalid kept long never no not null of ok on only optional
    plain right sent set short shown still string str the too true false none valid visible weak with wrong""".split()  # noqa: SIM905
)
_ISSUERS = (
    *("ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-", "sk-", "sk_", "rk_", "whsec_", "xox", "xapp-"),
    *("AKIA", "ASIA", "AIza", "ya29.", "hf_", "npm_", "pypi-", "dop_v1_", "shpat_", "SG.", "eyJ"),
)
_SHORTEST_TOKEN = 16
_COMMIT_LENGTH = 40


def masked(text: str) -> str:
    if "PRIVATE KEY" in text:
        text = re.sub(_PRIVATE_KEY, MASK, text)
    if "://" in text and "@" in text:
        text = re.sub(_URL_PASSWORD, rf"\1{MASK}", text)
    if any(sign in text for sign in _OPTION_SIGNS):
        text = re.sub(_OPTION_PASSWORD, rf"\1{MASK}", text)
    lower = text.lower()
    words = [word for word in _PASSWORD_WORDS if word in lower]
    if "=" in text or "--" in text or any(map(str.isdigit, text)):
        words += [word for word in _KEY_WORDS if word in lower]
    if words:
        text = _without_named_secrets(text, words)
    if any(len(word) >= _SHORTEST_TOKEN for word in text.split()):
        text = re.sub(r"(?a)[\w+/.~-]{16,}+={0,2}", _without_token, text)
    return text


def _without_named_secrets(text: str, words: list[str]) -> str:
    """As in `API_KEY=…`, `--password …` and "the password is …"."""
    name = rf"(?P<word>{'|'.join(words)})(?:s|_[a-z_]{{1,20}})?(?![a-z])[\"']?{_OF_WHAT}"
    link = rf"(?P<link> ?[:=：]>? ?| ?(?:{_LINKING})(?![a-z]):? ?| ?[是为為はが는은] ?| )"
    pattern = re.compile(name + link + _VALUE, re.IGNORECASE)
    position = 0
    while found := pattern.search(text, position):
        position = found.start() + 1
        if _is_secret(found):
            value = found["value"]
            quote = value[0] if value[0] in "\"'`" else ""
            full_stop = "." if value.endswith(".") else ""
            text = text[: found.start("value")] + quote + MASK + quote + full_stop + text[found.end("value") :]
            position = found.start("value") + len(MASK)
    return text


def _is_secret(found: re.Match[str]) -> bool:
    word, link, value = found["word"], found["link"].strip(), found["value"].strip("\"'`").rstrip(".!?)")
    before = found.string[max(found.start() - 2, 0) : found.start()]
    if not value or value.startswith(("$", "<", "{", "-", "/", "./", "~/", MASK)):
        return False  # a variable, a placeholder, an option or a file
    is_password = word.lower() in _PASSWORD_WORDS
    is_part_of_a_name = before.endswith(("_", "-"))
    is_api_key = found.string.lower().endswith("api", 0, found.start())
    if before[-1:].isalpha() and word.islower() and not is_password and not is_api_key:
        return False  # "monkey" and "bypass", though not "apikey"
    if link == "=" and (is_password or is_part_of_a_name or word.isupper() or word.lower() != "key"):
        return True
    if is_password and (link or before == "--" or found["value"][0] in "\"'`"):
        return value.lower() not in _SAID_OF_A_PASSWORD and not (value.isalpha() and value.endswith(("ed", "ing")))
    has_digit = any(char.isdigit() for char in value)
    if is_password:
        return has_digit and len(value) >= 6
    return (has_digit and len(value) >= 8 and "." not in value) or (before == "--" and word.lower() != "key")


def _without_token(found: re.Match[str]) -> str:
    """A word with an issuer's prefix, or with a long part that is random. A path or a long name has none."""
    word = found[0].rstrip(".")
    full_stops = found[0][len(word) :]
    has_digit = any(char.isdigit() for char in word)
    if word.startswith(_ISSUERS) and (has_digit or not word.islower()):
        return MASK + full_stops
    is_commit = len(word) == _COMMIT_LENGTH and "commit" in found.string[max(found.start() - 30, 0) : found.start()]
    if is_commit or not has_digit:
        return found[0]
    is_base64 = len(word) >= 32 and "." not in word and "-" not in word and "_" not in word and _is_random(word, 3)
    if is_base64:
        return MASK + full_stops
    return re.sub(r"[A-Za-z0-9+]{16,}", lambda part: MASK if _is_random(part[0], 4) else part[0], found[0])


def _is_random(word: str, letters_per_change: int) -> bool:
    """It changes between digits, capitals and small letters more often than names do, and holds several digits."""
    kinds = [(char.isdigit(), char.isupper()) for char in word if char.isalnum()]
    changes = sum(kinds[position] != kinds[position - 1] for position in range(1, len(kinds)))
    return changes * letters_per_change >= len(kinds) and sum(is_digit for is_digit, _ in kinds) >= 2
