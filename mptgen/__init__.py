"""A compiler for cognitive models. Each command is a function of the same name here."""

import importlib
import pkgutil
from collections.abc import Sequence
from typing import Any

from mptgen.errors import CheckFailed as CheckFailed
from mptgen.errors import InputError as InputError

__version__ = "0.1.0"


def __dir__() -> Sequence[str]:
    commands = pkgutil.iter_modules([f"{__path__[0]}/api"])
    return [module.name for module in commands if not module.name.startswith("_")]


def __getattr__(name: str) -> Any:
    """Import a command on first use, so that each pays only for the libraries it needs."""
    if name not in __dir__():
        raise AttributeError(f"module 'mptgen' has no attribute {name!r}")
    return getattr(importlib.import_module(f"mptgen.api.{name}"), name)
