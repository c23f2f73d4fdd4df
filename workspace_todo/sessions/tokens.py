"""Telling a generated token from a name or a path, by the look of the word alone."""

import re
from itertools import pairwise

# The letters that usually follow each letter. These make up 95% of the pairs in the words of Python's own library.
_USUALLY_NEXT = {
    "a": "bcdfgiklmnprstuvwxy",
    "b": "aceijlorsuy",
    "c": "acehiklmorstuy",
    "d": "adeilorstu",
    "e": "abcdefgilmnopqrstvwxy",
    "f": "aefilorstu",
    "g": "aeghilnorsu",
    "h": "aeiortu",
    "i": "abcdefglmnoprstvxz",
    "j": "aeos",
    "k": "aeis",
    "l": "acdeilopstuy",
    "m": "abdeimopsu",
    "n": "acdefgiklnopstuvy",
    "o": "abcdfgiklmnoprstuvw",
    "p": "aehiloprstuy",
    "q": "u",
    "r": "abcdefgiklmnoprstuvy",
    "s": "acehiklmopstuwy",
    "t": "acdefhilmnoprstuy",
    "u": "abcdefgilmnprst",
    "v": "aeio",
    "w": "aehinors",
    "x": "ceipt",
    "y": "einpst",
    "z": "ei",
}
_USUAL_PAIR, _NEW_CAPITAL, _ODD_PAIR = -1, 1, 3
_RANDOM_FROM = 10
"""The least score of a random word. A name scores below 0, and a token about 1.5 for each character."""
_LONGER_THAN_A_WORD = r"[a-z0-9]{15,}|[A-Z0-9]{15,}"
_SHORTER_THAN_A_WORD = r"(?<=[A-Z])[a-z]{1,2}(?![a-z])"
_UUID = r"[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}"

# A short token may look like a name by chance, so an issuer's prefix settles it.
_ISSUED = r"""(?x)(?<![A-Za-z0-9])(?:
        (?: gh[pousr]_ | github_pat_ | gl(?:pat|dt|rt|ft|ptt|cbt|imt|oas|soat|ffct|agent)- | GR1348941
          | [sr]k_(?:live|test|prod)_ | sk-(?:ant|proj|or|svcacct|admin)- | whsec_ | xox[a-z][-.] | xapp-\d
          | AIza | ya29\. | eyJ | SG\. | hv[sb]\. | pscale_ | sm_[aps]at_ | sq0[a-z]{3}- | FLW[A-Z]{4}[-_]
          | (?:AKIA|ASIA|ABIA|ACCA|LTAI|EAAA|A3T)(?=[A-Za-z0-9]) | A3- | API-(?=[A-Z0-9]{20})
          | (?:hf_|api_org_|npm_|sk-|s\.)(?=[A-Za-z0-9]{24})
        )[\w.-]{8}
    )"""
SHORTEST = 14


def is_issued(word: str) -> bool:
    """Whether it holds the prefix of a known issuer of tokens, or a UUID, which some issue as keys."""
    return bool(re.search(_ISSUED, word) or re.search(_UUID, word))


def is_random(word: str) -> bool:
    """Whether the word as a whole, dots and dashes included, reads as chance and not as words and numbers."""
    return len(word) >= SHORTEST and _score(word) >= _RANDOM_FROM


def is_readable(word: str) -> bool:
    """Whether it reads as words. A short one may be neither this nor random."""
    return _score(word) <= 0


def _score(word: str) -> int:
    long_runs = [run for run in re.findall(_LONGER_THAN_A_WORD, word) if not run.isdigit()]
    unbroken = sum(len(run) - SHORTEST for run in long_runs)
    scraps = 2 * len(re.findall(_SHORTER_THAN_A_WORD, word))
    return unbroken + scraps + sum(_oddness(first, second) for first, second in pairwise(word))


def _oddness(first: str, second: str) -> int:
    if not (first.isalnum() and second.isalnum()) or (first.isdigit() and second.isdigit()):
        return 0
    if first.isdigit() or second.isdigit():
        return _ODD_PAIR
    if first.islower() and second.isupper():
        return _NEW_CAPITAL
    return _USUAL_PAIR if second.lower() in _USUALLY_NEXT[first.lower()] else _ODD_PAIR
