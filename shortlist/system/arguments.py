"""Checking what a script passes to `Library`, so that a mistake is an error and never a silent no-op."""

import inspect
import operator
import os
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import is_dataclass
from functools import cache
from types import NoneType, UnionType
from typing import Any, SupportsIndex, get_args, get_origin, get_type_hints

from shortlist.errors import ShortlistError
from shortlist.model import Paper
from shortlist.text.display import shortened

PaperRef = SupportsIndex | str | Paper  # an id, a key or the paper itself
PaperRefs = PaperRef | Iterable[PaperRef]
Texts = str | Iterable[str]

_TYPE_NAMES: dict[object, str] = {
    str: "text",
    int: "a whole number",
    bool: "True or False",
    os.PathLike: "a path",
    Callable: "a function",
    Mapping: "a mapping",
    Sequence: "a list",
    NoneType: "None",
}


def wrong_type(name: str, value: object, expected: str) -> ShortlistError:
    is_huge = isinstance(value, int) and abs(value) > sys.maxsize  # Python may refuse to write it
    return ShortlistError(f"{name} must be {expected}, not {'a number' if is_huge else shortened(repr(value), 60)}.")


def as_int(value: Any) -> int | None:
    """`value` as an int if it is an integer of any kind, such as numpy's. True and False are not."""
    try:
        return None if isinstance(value, bool) else operator.index(value)
    except TypeError:
        return None


def one_or_many(value: Any) -> list[Any]:
    """The items of `value`, where a string or a path is one item and not a run of characters."""
    try:
        return [value] if isinstance(value, str | bytes) else list(iter(value))
    except TypeError:
        if isinstance(value, Iterable) and as_int(value) is None:
            raise  # from the caller's own generator
        return [value]


def texts(name: str, value: Texts) -> list[str]:
    """One text or several, as a list."""
    items = one_or_many(value)
    if not all(isinstance(item, str) for item in items):
        raise wrong_type(name, value, "text, or a list of texts")
    return items


@cache
def _expected(function: Callable[..., object]) -> tuple[inspect.Signature, dict[str, tuple[type, ...]]]:
    """A function's signature, and the allowed types of the parameters whose types can be checked."""
    allowed = {}
    for name, hint in get_type_hints(function).items():
        types = tuple(get_origin(each) or each for each in (get_args(hint) if isinstance(hint, UnionType) else [hint]))
        if all(each in _TYPE_NAMES or is_dataclass(each) for each in types):
            allowed[name] = types
    return inspect.signature(function), allowed


def checked(function: Callable[..., object], /, *args: object, **kwargs: object) -> inspect.BoundArguments:
    """The arguments of a call to `function`, once each is known to have the type that its annotation gives."""
    signature, allowed = _expected(function)
    try:
        bound = signature.bind(*args, **kwargs)
    except TypeError as error:
        raise ShortlistError(f"{function.__name__}() was called wrongly: {error}.") from error
    for name, value in bound.arguments.items():
        if (types := allowed.get(name)) is None or bool in types:  # any truth value will do for a flag
            continue
        if int in types and (number := as_int(value)) is not None:
            if name == "limit" and number < 0:
                raise ShortlistError("A limit cannot be negative. Give 0 or more.")
            bound.arguments[name] = max(-sys.maxsize // 2, min(number, sys.maxsize // 2))
        elif isinstance(value, bool) or not isinstance(value, types):
            raise wrong_type(name, value, " or ".join(_TYPE_NAMES.get(each) or f"a {each.__name__}" for each in types))
    return bound
