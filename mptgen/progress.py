"""Progress of long work, on stderr."""

import sys
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")
QUIET_SECONDS = 2.0
_LOG_SECONDS = 10.0
_active: list[str] = []


def track(items: Iterable[T], total: int, label: str) -> Iterator[T]:
    """Yield `items`, saying how far the work is once it has taken a while.

    Only the outermost loop of several steps speaks. A terminal gets one line that is redrawn; a
    log or a notebook gets a new line now and then.
    """
    if _active or total < 2:
        yield from items
        return
    terminal = sys.stderr.isatty()
    start = time.monotonic()
    due = start + QUIET_SECONDS
    _active.append(label)
    try:
        for done, item in enumerate(items, 1):
            yield item
            if (now := time.monotonic()) >= due and done < total:
                left = (now - start) * (total - done) / done
                line = f"{label}: {done / total:.0%}, about {left:.0f} s left"
                sys.stderr.write(f"\r\x1b[K{line}" if terminal else f"{line}\n")
                sys.stderr.flush()
                due = now + (0.2 if terminal else _LOG_SECONDS)
    finally:
        _active.pop()
        if terminal and due > start + QUIET_SECONDS:
            sys.stderr.write("\r\x1b[K")
