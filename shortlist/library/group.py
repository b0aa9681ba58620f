"""What `Library` and each of its groups of use cases have in common."""

from collections.abc import Callable
from functools import wraps
from types import FunctionType
from typing import ParamSpec, TypeVar

from shortlist.library.arguments import PaperRef, PaperRefs, as_int, checked, one_or_many, wrong_type
from shortlist.library.parts import Parts
from shortlist.model import Paper

Params = ParamSpec("Params")
Result = TypeVar("Result")
Class = TypeVar("Class", bound=type)


def checks_arguments(function: Callable[Params, Result]) -> Callable[Params, Result]:
    """For a call that needs no open library."""

    @wraps(function)
    def call(*args: Params.args, **kwargs: Params.kwargs) -> Result:
        bound = checked(function, *args, **kwargs)
        return function(*bound.args, **bound.kwargs)

    return call


def _holding_open(method: Callable[..., object]) -> Callable[..., object]:
    @wraps(method)
    def call(group: "Group", /, *args: object, **kwargs: object) -> object:
        with group._parts.in_use():
            return method(group, *args, **kwargs)

    return call


def public_calls(group: Class) -> Class:
    """Each public method has its arguments' types checked, and `Library.close` waits for it."""
    for name, member in vars(group).items():
        if isinstance(member, FunctionType) and not name.startswith("_") and name != "close":
            setattr(group, name, _holding_open(checks_arguments(member)))
    return group


class Group:
    """Some related calls. Each subclass is decorated with `public_calls`."""

    def __init__(self, parts: Parts) -> None:
        self._parts, self._store = parts, parts.store

    def _given_id(self, paper: PaperRef) -> int:
        if isinstance(paper, Paper):
            return paper.id
        if isinstance(paper, str):
            return self._store.papers.one(paper).id
        if (number := as_int(paper)) is None:
            raise wrong_type("A paper", paper, "an id or a key")
        return max(0, min(number, 2**62))

    def _id(self, paper: PaperRef) -> int:
        """What is addressed to a paper that has been merged away goes to the one that it is part of."""
        paper_id = self._given_id(paper)
        return self._store.papers.successors([paper_id]).get(paper_id, paper_id)

    def _ids(self, papers: PaperRefs) -> list[int]:
        """The ids of one paper or several, without repeats."""
        ids = list(map(self._given_id, one_or_many(papers)))
        successors = self._store.papers.successors(ids)
        return list(dict.fromkeys(successors.get(paper, paper) for paper in ids))
