"""Tying actions to the methods that run them."""

from collections.abc import Awaitable, Callable, Mapping
from functools import partial
from typing import TypeVar

from shortlist.tui.actions import Action

Method = TypeVar("Method", bound=Callable[..., Awaitable[object]])


def handles(actions: Action | Mapping[Action, object]) -> Callable[[Method], Method]:
    """Marks the method that runs an action. A mapping gives several, each with the method's argument."""

    def mark(method: Method) -> Method:
        vars(method)["handles"] = {actions: ()} if isinstance(actions, Action) else {a: [actions[a]] for a in actions}
        return method

    return mark


def handlers_of(*owners: object) -> dict[Action, Callable[[], Awaitable[object]]]:
    """Each action that one of `owners` handles, with the call that runs it. A later owner wins."""
    return {
        action: partial(getattr(owner, name), *arguments)
        for owner in owners
        for base in type(owner).__mro__
        for name, member in vars(base).items()
        for action, arguments in getattr(member, "handles", {}).items()
    }
