"""Cryptographic digests."""

from typing import Any


def digest(algorithm: str, data: bytes, **options: Any) -> bytes:
    """`options` are the algorithm's own, such as BLAKE2's `digest_size`."""
    import hashlib  # it loads OpenSSL, and most commands need no digest

    return hashlib.new(algorithm, data, **options).digest()
