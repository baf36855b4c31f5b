"""The way to a Dask scheduler."""

from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from typing import TYPE_CHECKING

from wingline.errors import WinglineError

if TYPE_CHECKING:
    from distributed import Client

PATIENCE = 10  # s, for the scheduler to answer


@contextmanager
def connect(address: str) -> Iterator["Client"]:
    try:
        from distributed.client import Client, ClosedClientError
    except ImportError as error:
        raise WinglineError("a scheduler needs Dask: pip install 'wingline[cluster]'") from error
    try:
        client = Client(address, timeout=PATIENCE, set_as_default=False)
    except (OSError, ValueError) as error:
        raise WinglineError(f"{address}: cannot reach a Dask scheduler there: {error}") from error
    try:
        with client:
            yield client
    except (CancelledError, ClosedClientError) as error:
        raise WinglineError(f"{address}: lost the scheduler") from error


def capacity(client: "Client") -> int:
    """How many tasks the workers can run at once; at least 1, so that work waits for the first."""
    return max(int(sum(client.nthreads().values())), 1)
