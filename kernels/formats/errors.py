"""What readers refuse, and the limits past which they do."""

MAX_UPLOAD_BYTES = 400_000_000
MAX_UNPACKED_BYTES = 400_000_000
MAX_FILES = 50_000
MAX_ITEMS = 100_000
MAX_INSTANCES = 1_000_000
MAX_LINES = 10_000_000
MAX_COLUMNS = 20_000
MAX_VALUES = 40_000_000
MAX_XML_ELEMENTS = 2_000_000
MAX_NAME_LENGTH = 200
MAX_CATEGORIES = 1_000


class FormatError(ValueError):
    """Input that cannot be read. The message names the place and the cause."""

    def __init__(self, place: str, cause: str) -> None:
        super().__init__(place, cause)
        self.place, self.cause = place, cause

    def __str__(self) -> str:
        return f"{self.place}: {self.cause}"


def at(file: str, line: int) -> str:
    return f"{file}, line {line}"


def quote(text: object) -> str:
    """A user's value, short enough for a message."""
    text = str(text)
    return repr(text if len(text) <= 60 else text[:57] + "...")


def check_limit(place: str, count: int, limit: int, what: str) -> None:
    if count > limit:
        raise FormatError(place, f"{count:,} {what}; the limit is {limit:,}")
