"""Lengths of time, as people read them."""


def spell_span(seconds: float) -> str:
    """How long ago, roughly: as `spell_hours`, but in days from the second day on."""
    return f"{int(seconds) // 86400}d" if seconds >= 2 * 86400 else spell_hours(seconds)


def spell_hours(seconds: float) -> str:
    """`45s`, `12m` or `3h 05m`. A clock that went backwards gives `0s`."""
    whole = max(int(seconds), 0)
    if whole < 3600:
        return f"{whole}s" if whole < 60 else f"{whole // 60}m"
    return f"{whole // 3600}h {whole % 3600 // 60:02}m"
