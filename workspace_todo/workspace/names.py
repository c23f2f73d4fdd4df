"""What a repo may be called."""

import re
import unicodedata


def is_valid_name(name: str) -> bool:
    """A name must survive in a ref, in a list of refs, and on a command line."""
    return re.fullmatch(r"\w[\w.+@/-]{0,99}", name) is not None


def name_from_folder(folder: str) -> str:
    return re.sub(r"[^\w.+@/-]+", "-", unicodedata.normalize("NFC", folder)).strip(".+@/-")[:100] or "repo"
