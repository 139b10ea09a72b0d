"""Requests that are made all or none, in one frame."""

from collections.abc import Sequence

from .calls import Calls
from .errors import Invalid
from .replies import Fields
from .requests import Request, as_batch


class Batch(Calls[None]):
    """Gathers calls inside `with overlay.batch() as batch`. Nothing is sent if the block raises."""

    results: Sequence[Fields] = ()
    """After the block, a row for each request, whose `result` is "ok" or "not-ready"."""

    def __init__(self) -> None:
        self._requests: list[Request] | None = []

    def _submit(self, request: Request) -> None:
        if self._requests is None:
            raise Invalid("this batch has been committed")
        self._requests.append(request)

    def seal(self) -> Request:
        """All of it, for a connection to send."""
        requests, self._requests = self._requests or [], None
        return as_batch(requests)
