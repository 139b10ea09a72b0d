"""Draw above a kiosk's or a cabinet's full-screen program, through the ooze daemon.

import ooze

with ooze.connect() as overlay:
    overlay.timer_start("dash", 2.5, at="top-right", if_ready=True)

`ooze.aio` has the same calls for asyncio.
"""

from .batch import Batch
from .blocking import Connection, Watch, connect
from .errors import (
    ConnectionLost,
    Denied,
    Error,
    Invalid,
    Limit,
    NotFound,
    NotReady,
    Storage,
    Timeout,
    Unreachable,
)
from .replies import Event, Fields, Reply

__version__ = "0.3.0"
__all__ = [
    "Batch",
    "Connection",
    "ConnectionLost",
    "Denied",
    "Error",
    "Event",
    "Fields",
    "Invalid",
    "Limit",
    "NotFound",
    "NotReady",
    "Reply",
    "Storage",
    "Timeout",
    "Unreachable",
    "Watch",
    "connect",
]
