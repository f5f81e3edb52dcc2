"""A result that a notebook shows as typeset mathematics or as a picture."""

from collections.abc import Callable, Mapping
from typing import Any

from mptgen.output.result import Result


class Displayed(Result):
    def __init__(self, fields: Mapping[str, Any], text: str, html: Callable[[], str]) -> None:
        super().__init__(fields, lambda: [text])
        self._html = html

    def _repr_html_(self) -> str:
        return self._html()
