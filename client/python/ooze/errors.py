"""An exception for each way that a request can fail."""


class Error(Exception):
    """A request failed. Unless this is a ConnectionLost, nothing was changed."""

    code = ""
    """The daemon's word for it, such as "not-ready"; empty if the daemon gave no answer."""


class NotReady(Error):
    """A timer has no charge to spend."""

    code = "not-ready"


class Invalid(Error, ValueError):
    """A bad request."""

    code = "invalid"


class NotFound(Error, LookupError):
    """There is no such object, or a timer was cancelled during a wait."""

    code = "not-found"


class Limit(Error):
    """The request is past one of the daemon's limits."""

    code = "limit"


class Denied(Error):
    """The request, or the socket itself, is not allowed."""

    code = "denied"


class Storage(Error):
    """A persistent timer could not be saved."""

    code = "storage"


class Timeout(Error):
    """The timeout of a wait passed."""

    code = "timeout"


class Unreachable(Error, ConnectionError):
    """There is no daemon to talk to, and the request was not sent."""


class ConnectionLost(Error, ConnectionError):
    """The daemon went away or stayed silent. The request may or may not take effect."""


_BY_CODE = {kind.code: kind for kind in Error.__subclasses__() if kind.code}


def from_code(code: str, message: str) -> Error:
    """The exception for an `error` line. A later daemon's new code gives a plain Error."""
    error = _BY_CODE.get(code, Error)(message)
    error.code = code
    return error
