"""Runs chunks of work here, on several cores, or on a Dask cluster, with the same results."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from mptgen.errors import refusal
from mptgen.progress import track

T = TypeVar("T")
CONNECT_SECONDS = 10.0


@dataclass(frozen=True)
class Workers:
    jobs: int = 1
    """How many processes to use; -1 is one per core."""
    scheduler: str | None = None
    """The address of a Dask scheduler to use instead."""

    def __post_init__(self) -> None:
        if self.jobs < 1 and self.jobs != -1:
            raise refusal(
                "--jobs", f"{self.jobs} is no number of processes.", "Use 1, 2, ... or -1."
            )

    def map(self, job: Callable[..., T], chunks: Sequence[tuple[Any, ...]], label: str) -> list[T]:
        """`job(*chunk)` for each chunk, in order."""
        if self.scheduler:
            results = _on_cluster(self.scheduler, job, chunks)
        elif self.jobs != 1 and len(chunks) > 1:
            import joblib

            calls = (joblib.delayed(job)(*chunk) for chunk in chunks)
            results = joblib.Parallel(self.jobs, return_as="generator", max_nbytes=None)(calls)
        else:
            results = (job(*chunk) for chunk in chunks)
        with contextlib.closing(results):  # type: ignore[type-var]
            return list(track(results, len(chunks), label))


def _on_cluster(
    address: str, job: Callable[..., T], chunks: Sequence[tuple[Any, ...]]
) -> Iterator[T]:
    try:
        import distributed
    except ImportError:
        remedy = "Install mptgen with its extra: pip install '.[cluster]'."
        raise refusal("--scheduler", "Dask is not installed.", remedy) from None
    try:
        client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        cause = f"no Dask scheduler answers at {address!r}."
        raise refusal("--scheduler", cause, "Check the address, like tcp://host:8786.") from error
    with client:
        # Dask runs a lost worker's chunks again elsewhere.
        futures = [client.submit(job, *chunk, pure=False) for chunk in chunks]
        for future in futures:
            yield future.result()
            future.release()
