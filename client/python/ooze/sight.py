"""Sight in your own process, with no daemon: <ooze-sight.h>, which has the rules.

from ooze.sight import Cone, Sight

with Sight() as sight:
    sight.wall_set("crate", [(200, 80), (240, 80), (240, 120), (200, 120)], closed=True)
    guard = Cone((100, 100), facing=0, fov=90, range=300)
    print(sight.sees(guard, (300, 100)), sight.region(guard).points)
"""

import ctypes
import errno
import os
import struct
import threading
import weakref
from array import array
from collections.abc import Iterable, Iterator, Sequence
from ctypes import POINTER, byref, c_char_p, c_double, c_size_t, c_uint, c_void_p
from functools import cache
from itertools import chain
from typing import Any, Literal, NamedTuple, Self, TypeAlias, overload

from .errors import Error, Invalid, Limit, NotFound

__all__ = ["Cone", "Explanation", "Point", "Points", "Reason", "Region", "Regions", "Sight"]

Point: TypeAlias = Sequence[float]
Points: TypeAlias = "Iterable[Point] | array[float] | memoryview"
"""Pairs, or any buffer of doubles that holds x, y, x, y..., such as a NumPy array."""
Reason: TypeAlias = Literal["seen", "out-of-range", "outside-arc", "blocked"]

_REASONS: tuple[Reason, ...] = "seen", "out-of-range", "outside-arc", "blocked"
_ERRORS: dict[int, tuple[type[Error], str]] = {
    errno.EINVAL: (Invalid, "a number is not finite or out of range, or a name or count is wrong"),
    errno.E2BIG: (Limit, "the limits are 1,000,000 walls, and coordinates within 1e7"),
    errno.ENOENT: (NotFound, "there is no wall of that name"),
}
_CONE = struct.Struct("5d")
_POINT_BYTES = 16


class Cone(NamedTuple):
    """Angles are degrees: 0 is right, and 90 is up."""

    eye: Point
    facing: float = 0
    fov: float = 360
    range: float = 1e7


class Explanation(NamedTuple):
    """`wall` and `segment` are of the nearest wall in the way, if the reason is "blocked"."""

    reason: Reason
    wall: str | None
    segment: int | None


class Region(NamedTuple):
    """All that a cone sees."""

    coordinates: Sequence[float]
    """Of its outline: a memoryview of x, y, x, y..."""
    area: float

    @property
    def points(self) -> list[tuple[float, float]]:
        """The outline as pairs."""
        return list(zip(self.coordinates[::2], self.coordinates[1::2], strict=True))


class Regions(Sequence[Region]):
    """A region for each cone. They share one buffer, which is theirs to keep."""

    def __init__(self, vertices: bytes, ends: Sequence[int], areas: Sequence[float]) -> None:
        self._coordinates = memoryview(vertices).cast("d")
        self._ends, self._areas = ends, areas

    def __len__(self) -> int:
        return len(self._ends)

    @overload
    def __getitem__(self, index: int) -> Region: ...
    @overload
    def __getitem__(self, index: slice) -> list[Region]: ...
    def __getitem__(self, index: int | slice) -> Region | list[Region]:
        if isinstance(index, slice):
            return list(self)[index]
        index = range(len(self))[index]
        start = self._ends[index - 1] if index else 0
        return Region(self._coordinates[2 * start : 2 * self._ends[index]], self._areas[index])

    def __iter__(self) -> Iterator[Region]:
        return map(self.__getitem__, range(len(self)))


class _Point(ctypes.Structure):
    _fields_ = (("x", c_double), ("y", c_double))


@cache
def _load(path: str) -> ctypes.PyDLL:
    """A PyDLL keeps the interpreter's lock, so two threads are never in one set of walls."""
    library = ctypes.PyDLL(path)
    signatures: dict[str, list[Any]] = {
        "create": [],
        "destroy": [],
        "wall_set": [c_char_p, c_char_p, c_size_t, c_uint],
        "wall_add": [c_char_p, c_char_p, c_size_t, c_uint],
        "wall_remove": [c_char_p],
        "line_clear": [_Point, _Point],
        "sees": [c_char_p, _Point, c_double],
        "sees_many": [c_char_p, c_char_p, c_size_t, c_void_p],
        "explain": [c_char_p, _Point, c_double, POINTER(c_char_p), POINTER(c_size_t)],
        "regions": [c_char_p, c_size_t, POINTER(c_void_p), c_void_p, c_void_p],
    }
    for name, arguments in signatures.items():
        getattr(library, f"ooze_sight_{name}").argtypes = [c_void_p, *arguments]
    return library


def _check(result: int) -> int:
    if result == -errno.ENOMEM:
        raise MemoryError
    if result < 0:
        kind, message = _ERRORS[-result]
        raise kind(message)
    return result


def _pack_name(name: str) -> bytes:
    if "\0" in name:
        raise Invalid("a name cannot hold a NUL")
    return name.encode()


def _pack_cone(cone: Cone) -> bytes:
    (x, y), facing, fov, reach = cone
    return _CONE.pack(x, y, facing, fov, reach)


def _pack_points(points: Any) -> bytes:
    try:
        view = memoryview(points)
    except TypeError:
        return array("d", chain.from_iterable((x, y) for x, y in points)).tobytes()
    if view.ndim > 1 and view.shape and view.shape[-1] != 2:
        raise Invalid("a point has two coordinates")
    if view.format != "d":
        values: Any = view.tolist()
        view = memoryview(array("d", chain.from_iterable(values) if view.ndim > 1 else values))
    if view.nbytes % _POINT_BYTES:
        raise Invalid("a point has two coordinates")
    return view.tobytes()


class Sight:
    """A set of named walls. `library` is the path of libooze, if it is not installed."""

    def __init__(self, library: str | os.PathLike[str] = "libooze.so.0") -> None:
        self._library = _load(os.fspath(library))
        self._handle = c_void_p()
        _check(self._library.ooze_sight_create(byref(self._handle)))
        self._destroy = weakref.finalize(self, self._library.ooze_sight_destroy, self._handle.value)
        self._lock = threading.Lock()  # for answers that point into the library's memory

    def close(self) -> None:
        """Free the walls. Later calls raise Invalid."""
        with self._lock:
            self._handle.value = None
            self._destroy()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _put(self, call: Any, name: str, points: Points, closed: bool, segments: bool) -> None:
        data, flags = _pack_points(points), bool(closed) + 2 * bool(segments)
        with self._lock:
            _check(call(self._handle, _pack_name(name), data, len(data) // _POINT_BYTES, flags))

    def wall_set(
        self, name: str, points: Points, *, closed: bool = False, segments: bool = False
    ) -> None:
        """Replace a name's walls with a line through the points, or with a wall for each pair."""
        self._put(self._library.ooze_sight_wall_set, name, points, closed, segments)

    def wall_add(
        self, name: str, points: Points, *, closed: bool = False, segments: bool = False
    ) -> None:
        """Add to a name's walls."""
        self._put(self._library.ooze_sight_wall_add, name, points, closed, segments)

    def wall_remove(self, name: str) -> None:
        """It takes no pattern."""
        with self._lock:
            _check(self._library.ooze_sight_wall_remove(self._handle, _pack_name(name)))

    def line_clear(self, start: Point, end: Point) -> bool:
        """Whether no wall lies between two points."""
        (x1, y1), (x2, y2) = start, end
        call = self._library.ooze_sight_line_clear
        return bool(_check(call(self._handle, _Point(x1, y1), _Point(x2, y2))))

    def sees(self, cone: Cone, point: Point, radius: float = 0) -> bool:
        """Whether the cone sees a point, or any part of a disc."""
        x, y = point
        call = self._library.ooze_sight_sees
        return bool(_check(call(self._handle, _pack_cone(cone), _Point(x, y), radius)))

    def sees_many(self, cone: Cone, points: Points) -> bytes:
        """A 1 for each point that is seen, and a 0 for each other."""
        data = _pack_points(points)
        seen = ctypes.create_string_buffer(len(data) // _POINT_BYTES)
        call = self._library.ooze_sight_sees_many
        _check(call(self._handle, _pack_cone(cone), data, len(seen), seen))
        return seen.raw

    def explain(self, cone: Cone, point: Point, radius: float = 0) -> Explanation:
        """Why the cone sees it or not."""
        x, y = point
        wall, segment = c_char_p(), c_size_t()
        call = self._library.ooze_sight_explain
        with self._lock:
            code = _check(call(self._handle, _pack_cone(cone), _Point(x, y), radius, wall, segment))
            name = wall.value
        if name is None:
            return Explanation(_REASONS[code], None, None)
        return Explanation(_REASONS[code], name.decode(), segment.value)

    def region(self, cone: Cone) -> Region:
        """All that the cone sees."""
        return self.regions([cone])[0]

    def regions(self, cones: Iterable[Cone]) -> Regions:
        """The same for many cones, at less cost for each."""
        pack = _CONE.pack
        packed = [pack(x, y, facing, fov, reach) for (x, y), facing, fov, reach in cones]
        count, vertices = len(packed), c_void_p()
        ends, areas = (c_size_t * count)(), (c_double * count)()
        call = self._library.ooze_sight_regions
        with self._lock:
            total = _check(call(self._handle, b"".join(packed), count, vertices, ends, areas))
            data = ctypes.string_at(vertices, total * _POINT_BYTES) if total else b""
        return Regions(data, ends[:], areas[:])
