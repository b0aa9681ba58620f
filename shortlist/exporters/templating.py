"""The Jinja sandbox in which the built-in styles and the user's own templates run."""

import traceback
from collections.abc import Iterator, Mapping, Sized
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import PackageLoader, StrictUndefined, TemplateSyntaxError
from jinja2.exceptions import SecurityError
from jinja2.runtime import Context
from jinja2.sandbox import ImmutableSandboxedEnvironment

from shortlist import limits
from shortlist.errors import ShortlistError, reason
from shortlist.exporters import escaping, note_markdown
from shortlist.text.display import byline, counted, one_line


class _Sandbox(ImmutableSandboxedEnvironment):
    intercepted_binops = frozenset({"*", "**"})

    def call_binop(self, context: Context, operator: str, left: Any, right: Any) -> Any:
        """One short expression must not fill the memory."""
        a, b = (len(side) if isinstance(side, Sized) else abs(side) for side in (left, right))
        repeats = isinstance(left, Sized) or isinstance(right, Sized)
        if (repeats and a * b > limits.MB) or (operator == "**" and max(a, b) > 1000):
            raise SecurityError(f"the result of {operator} is too large")
        return super().call_binop(context, operator, left, right)


@cache
def environment() -> ImmutableSandboxedEnvironment:
    sandbox = _Sandbox(
        loader=PackageLoader("shortlist.exporters"),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )
    sandbox.filters.update(
        md=escaping.inline,
        prose=escaping.prose,
        lines=escaping.lines,
        link=escaping.link,
        cell=escaping.cell,
        quoted=note_markdown.quoted,
        byline=byline,
        counted=counted,
    )
    return sandbox


def _source(path: Path) -> str:
    try:
        with path.open(encoding="utf-8-sig") as file:
            source = file.read(limits.MB + 1)
    except OSError as error:
        raise ShortlistError(f"Could not read the template {path}: {reason(error)}. Check the path.") from error
    except UnicodeError as error:
        raise ShortlistError(f"The template {path} is not UTF-8 text. Save it as UTF-8.") from error
    if len(source) > limits.MB:
        raise ShortlistError(f"The template {path} is larger than 1 MB. Check that it is the right file.")
    return source


def render_own(path: Path, variables: Mapping[str, Any]) -> Iterator[str]:
    """The user's template, filled in. Whatever goes wrong in it is told with its line."""
    source = _source(path)
    try:
        yield from environment().from_string(source).generate(variables)
    except ShortlistError:
        raise
    except Exception as error:  # a template can raise anything that Python can
        lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == "<template>"]
        line = error.lineno if isinstance(error, TemplateSyntaxError) else lines[-1] if lines else 1
        cause = one_line(str(error)).replace("'dict object' has no attribute", "a paper has no field").rstrip(".")
        raise ShortlistError(
            f"The template {path} fails at line {line}: {cause}. Correct it; docs/exporting.md lists the fields."
        ) from error
