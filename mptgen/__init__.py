"""A compiler for cognitive models. Each command is a function of the same name here."""

import importlib
import pkgutil
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from mptgen.errors import CheckFailed as CheckFailed
from mptgen.errors import InputError as InputError

if TYPE_CHECKING:
    # For editors and type checkers. At run time `__getattr__` finds each command.
    from mptgen.api.analyze import analyze as analyze
    from mptgen.api.bench import bench as bench
    from mptgen.api.build import build as build
    from mptgen.api.check import check as check
    from mptgen.api.compare import compare as compare
    from mptgen.api.convert import convert as convert
    from mptgen.api.draw import draw as draw
    from mptgen.api.fit import fit as fit
    from mptgen.api.latex import latex as latex
    from mptgen.api.list import list as list
    from mptgen.api.new import new as new
    from mptgen.api.plot import plot as plot
    from mptgen.api.power import power as power
    from mptgen.api.prove import prove as prove
    from mptgen.api.recover import recover as recover
    from mptgen.api.relate import relate as relate
    from mptgen.api.report import report as report
    from mptgen.api.schema import schema as schema
    from mptgen.api.simulate import simulate as simulate
    from mptgen.api.transfer import transfer as transfer

__version__ = "0.1.0"


def __dir__() -> Sequence[str]:
    commands = pkgutil.iter_modules([f"{__path__[0]}/api"])
    return [module.name for module in commands if not module.name.startswith("_")]


def __getattr__(name: str) -> Any:
    """Import a command on first use, so that each pays only for the libraries it needs."""
    if name not in __dir__():
        raise AttributeError(f"module 'mptgen' has no attribute {name!r}")
    return getattr(importlib.import_module(f"mptgen.api.{name}"), name)
