"""The one exception that callers need to catch."""


class ShortlistError(Exception):
    """An expected failure. Its message is one line that names the cause and the cure."""


def reason(error: OSError) -> str:
    """The system's own words for `error`, fit for the middle of a sentence."""
    return (error.strerror or str(error)).lower()
