"""Times and memory, as every table shows them."""


def duration(seconds: float) -> str:
    if seconds >= 100:
        return f"{seconds:.0f} s"
    if seconds >= 0.9995:
        return f"{seconds:#.3g} s"
    return f"{1000 * seconds:.3g} ms"


def megabytes(size: float) -> str:
    """Of a size in bytes."""
    return f"{size / 1e6:,.0f} MB"
