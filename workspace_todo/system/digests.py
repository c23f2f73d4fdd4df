"""Cryptographic digests. hashlib loads OpenSSL, and most commands need none, so it is imported only when called."""


def digest(algorithm: str, data: bytes) -> bytes:
    import hashlib

    return hashlib.new(algorithm, data).digest()


def blake2b_128(data: bytes) -> bytes:
    import hashlib

    return hashlib.blake2b(data, digest_size=16).digest()
