"""What `Library` and each of its groups of use cases have in common."""

from collections.abc import Callable
from functools import wraps
from inspect import getmembers_static, isfunction
from typing import ParamSpec, TypeVar

from shortlist.errors import ShortlistError, reason
from shortlist.library.parts import Parts
from shortlist.system.arguments import checked

Params = ParamSpec("Params")
Result = TypeVar("Result")
Class = TypeVar("Class", bound=type)


def checks_arguments(function: Callable[Params, Result]) -> Callable[Params, Result]:
    """A wrong argument, or a path that cannot be used, raises `ShortlistError`. The call needs no open library."""

    @wraps(function)
    def call(*args: Params.args, **kwargs: Params.kwargs) -> Result:
        bound = checked(function, *args, **kwargs)
        try:
            return function(*bound.args, **bound.kwargs)
        except OSError as error:
            if error.filename is None:  # as from the caller's own `progress`
                raise
            raise ShortlistError(f"Could not use {error.filename}: {reason(error)}.") from error

    return call


def _holding_open(method: Callable[..., object]) -> Callable[..., object]:
    @wraps(method)
    def call(group: "Group", /, *args: object, **kwargs: object) -> object:
        with group._parts.in_use():
            return method(group, *args, **kwargs)

    return call


def public_calls(group: Class) -> Class:
    """Each public method has its arguments' types checked, and `Library.close` waits for it."""
    for name, member in getmembers_static(group, isfunction):
        if not name.startswith("_") and name != "close":
            setattr(group, name, _holding_open(checks_arguments(member)))
    return group


class Group:
    """Some related calls. Each subclass is decorated with `public_calls`, and may get calls from a repository."""

    def __init__(self, parts: Parts) -> None:
        self._parts, self._store = parts, parts.store
        self._id, self._ids = parts.store.papers.id_of, parts.store.papers.ids_of
