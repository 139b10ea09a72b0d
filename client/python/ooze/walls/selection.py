"""Which of a map's layers were asked for."""

from collections.abc import Iterable

from .document import MapError


class Selection:
    """Names match in any letter case. It also learns what layers there are, for messages."""

    def __init__(self, layers: Iterable[str], solid: Iterable[str]) -> None:
        self._solid = {name.casefold(): name for name in solid}
        self._named = {name.casefold(): name for name in layers} | self._solid
        self.has_solid = bool(self._solid)
        self._seen: dict[str, str] = {}
        self._tile_layers: set[str] = set()
        self.hidden: list[str] = []
        self.bare: list[str] = []  # tile layers that were taken, and gave no wall

    def takes(self, path: list[str], visible: bool, has_tiles: bool = False) -> bool:
        """`path` is the names of a layer's groups, and then its own."""
        names = {name.casefold(): name for name in path}
        self._seen |= names
        if has_tiles:
            self._tile_layers |= names.keys()
        if self._named:
            return any(name in self._named for name in names)
        if not visible:
            self.hidden.append(path[-1])
        return visible

    def is_solid(self, path: list[str]) -> bool:
        """Whether its cells are blocks."""
        return any(name.casefold() in self._solid for name in path)

    def check(self, has_walls: bool) -> None:
        """After all layers have been offered."""
        layers = ", ".join(f"'{name}'" for name in self._seen.values()) or "none"
        for key, name in self._named.items():
            if key not in self._seen:
                raise MapError(f"it has no layer '{name}'; its layers are {layers}")
            if key in self._solid and key not in self._tile_layers:
                raise MapError(f"'{name}' is not a tile layer, which --solid needs")
        if not has_walls:
            advice = "; --solid NAME makes blocks of a layer's tiles" if self._tile_layers else ""
            advice += "; --layer NAME takes a hidden layer" if self.hidden else ""
            raise MapError(f"no walls were found; its layers are {layers}{advice}")
