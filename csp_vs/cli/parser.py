"""argparse, made to refuse a repeated option and to report bad usage in one line."""

import argparse
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NoReturn

from csp_vs.errors import InputError


def _set_once(args: argparse.Namespace, action: argparse.Action, value: object) -> None:
    """argparse would keep the last of a repeated option, and so ignore the others."""
    given = vars(args).setdefault("given", set())
    if action.dest in given and getattr(args, action.dest) != value:
        raise argparse.ArgumentError(action, "it takes one value, and was given two")
    given.add(action.dest)
    setattr(args, action.dest, value)


class _Once(argparse.Action):
    def __call__(self, parser: Any, args: Any, values: Any, option: str | None = None) -> None:
        _set_once(args, self, values)


class Either(argparse.BooleanOptionalAction):
    def __call__(self, parser: Any, args: Any, values: Any, option: str | None = None) -> None:
        _set_once(args, self, option == self.option_strings[0])


class Parser(argparse.ArgumentParser):
    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self.register("action", None, _Once)

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see `{self.prog} --help`)")


def at_least(least: int, convert: Callable[[str], Any] = int) -> Callable[[str], Any]:
    def number(text: str) -> Any:
        with suppress(ValueError):
            if least <= convert(text) < 1e18:
                return convert(text)
        what = "a whole number" if convert is int else "a number"
        raise argparse.ArgumentTypeError(f"{text!r} is not {what} of at least {least}")

    return number
