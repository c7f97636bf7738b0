"""Tries readers in turn, and takes the first form that passes the test."""

from collections.abc import Callable
from functools import cache
from importlib import import_module

from .._fork import importing
from .account import accounts_for_its_input
from .form import Form
from .work import Work


def read_with(readers: list[str], text: str, work: Work) -> Form | None:
    """`readers` names modules, as `sniff.suspects` does."""
    for name in readers:
        if (form := _reader(name)(text, work)) and accounts_for_its_input(form):
            return form._replace(source="", repeats="")
    return None


@cache
def _reader(name: str) -> Callable[[str, Work], Form | None]:
    """A reader's module is imported when it is first needed, and its parser with it."""
    with importing:
        module = import_module(f"{__package__}.{name}")
    read: Callable[[str, Work], Form | None] = module.read
    return read
