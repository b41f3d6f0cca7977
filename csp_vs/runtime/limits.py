"""The stated limits on size. `docs/input.md` lists them."""

from csp_vs.errors import TooLarge

FILE_BYTES = 2_000_000_000
ROWS = 20_000_000
ATTRIBUTES = 100_000
CELLS = 500_000_000
DISTINCT_VALUES = 10_000_000
FIELD_CHARACTERS = 131_072
MATRIX_BITS = 16_000_000_000
LISTED_MEMBERS = 100_000_000


def too_many(what: str, limit: int) -> TooLarge:
    return TooLarge(f"too many {what}: the limit is {limit:,}")


def require_at_most(size: int, limit: int, what: str) -> None:
    if size > limit:
        raise too_many(what, limit)
