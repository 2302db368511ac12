"""Packages that only some built-in targets need."""

from importlib import import_module
from types import ModuleType

from frontrace.errors import InputError


def optional_package(name: str, extra: str) -> ModuleType:
    """Import a package, or raise an error that says how to install it."""
    try:
        return import_module(name)
    except ModuleNotFoundError:
        raise InputError(
            f"This needs the optional package {name}. Install Frontrace's '{extra}' extra: "
            f"in a checkout, pip install '.[{extra}]'."
        ) from None
