"""A method for each request. `make update-python` writes this from the table."""

# fmt: off
from .requests import Duration, Pair, Requester, Result, Value, spell


def _given(argument: object) -> list[object]:
    return [] if argument is None else [argument]


class Calls(Requester[Result]):
    """Options are those of `oozectl REQUEST --help`, with _ for a dash."""

    def timer_start(self, name: str, duration: Duration, /, **options: Value) -> Result:
        """Start or restart a timer."""
        return self._call("timer start", [name, duration], options)

    def timer_add(self, name: str, duration: Duration, /, **options: Value) -> Result:
        """Add time to a timer, or take some away."""
        return self._call("timer add", [name, duration], options)

    def timer_set(self, name: str, /, **options: Value) -> Result:
        """Change a timer's options without restarting it."""
        return self._call("timer set", [name], options)

    def timer_pause(self, name: str, /, **options: Value) -> Result:
        """Pause a timer."""
        return self._call("timer pause", [name], options)

    def timer_resume(self, name: str, /, **options: Value) -> Result:
        """Resume a paused timer."""
        return self._call("timer resume", [name], options)

    def timer_cancel(self, name: str, /, **options: Value) -> Result:
        """Remove a timer."""
        return self._call("timer cancel", [name], options)

    def timer_get(self, name: str, /, **options: Value) -> Result:
        """Read a timer."""
        return self._call("timer get", [name], options)

    def timer_list(self, pattern: str | None = None, /, **options: Value) -> Result:
        """List the timers."""
        return self._call("timer list", [*_given(pattern)], options)

    def timer_hold(self, name: str, /, **options: Value) -> Result:
        """Stop a timer until this connection ends."""
        return self._call("timer hold", [name], options)

    def timer_release(self, name: str, /, **options: Value) -> Result:
        """Give up one of this connection's holds on a timer."""
        return self._call("timer release", [name], options)

    def timer_wait(self, name: str, /, **options: Value) -> Result:
        """Wait until a timer has expired, or is running."""
        return self._call("timer wait", [name], options)

    def timer_use(self, name: str, /, **options: Value) -> Result:
        """Spend a charge of a timer, and keep its options."""
        return self._call("timer use", [name], options)

    def timer_run(self, name: str, /, **options: Value) -> Result:
        """Let a metered timer run until this connection ends."""
        return self._call("timer run", [name], options)

    def takings_list(self, pattern: str | None = None, /, **options: Value) -> Result:
        """List the coins, and the other changes to persistent timers."""
        return self._call("takings list", [*_given(pattern)], options)

    def takings_total(self, pattern: str | None = None, /, **options: Value) -> Result:
        """Add up the coins."""
        return self._call("takings total", [*_given(pattern)], options)

    def storage_acknowledge(self, **options: Value) -> Result:
        """Clear the warning storage=recovered or damaged from status."""
        return self._call("storage acknowledge", [], options)

    def image_remove(self, name: str, /, **options: Value) -> Result:
        """Remove an image."""
        return self._call("image remove", [name], options)

    def image_list(self, pattern: str | None = None, /, **options: Value) -> Result:
        """List the images."""
        return self._call("image list", [*_given(pattern)], options)

    def text_set(self, name: str, /, **options: Value) -> Result:
        """Show words, or change the options given."""
        return self._call("text set", [name], options)

    def text_get(self, name: str, /, **options: Value) -> Result:
        """Read where a text is, and whether it is shown."""
        return self._call("text get", [name], options)

    def text_list(self, pattern: str | None = None, /, **options: Value) -> Result:
        """List the texts."""
        return self._call("text list", [*_given(pattern)], options)

    def text_remove(self, name: str, /, **options: Value) -> Result:
        """Remove a text."""
        return self._call("text remove", [name], options)

    def picture_set(self, name: str, /, **options: Value) -> Result:
        """Show an image, or change the options given."""
        return self._call("picture set", [name], options)

    def picture_get(self, name: str, /, **options: Value) -> Result:
        """Read where a picture is, and whether it is shown."""
        return self._call("picture get", [name], options)

    def picture_list(self, pattern: str | None = None, /, **options: Value) -> Result:
        """List the pictures."""
        return self._call("picture list", [*_given(pattern)], options)

    def picture_remove(self, name: str, /, **options: Value) -> Result:
        """Remove a picture."""
        return self._call("picture remove", [name], options)

    def box_set(self, name: str, /, **options: Value) -> Result:
        """Show a rectangle, or change the options given."""
        return self._call("box set", [name], options)

    def box_get(self, name: str, /, **options: Value) -> Result:
        """Read where a box is, and whether it is shown."""
        return self._call("box get", [name], options)

    def box_list(self, pattern: str | None = None, /, **options: Value) -> Result:
        """List the boxes."""
        return self._call("box list", [*_given(pattern)], options)

    def box_remove(self, name: str, /, **options: Value) -> Result:
        """Remove a box."""
        return self._call("box remove", [name], options)

    def gauge_set(self, name: str, /, **options: Value) -> Result:
        """Show a value as a bar, or change the options given."""
        return self._call("gauge set", [name], options)

    def gauge_get(self, name: str, /, **options: Value) -> Result:
        """Read where a gauge is, and whether it is shown."""
        return self._call("gauge get", [name], options)

    def gauge_list(self, pattern: str | None = None, /, **options: Value) -> Result:
        """List the gauges."""
        return self._call("gauge list", [*_given(pattern)], options)

    def gauge_remove(self, name: str, /, **options: Value) -> Result:
        """Remove a gauge."""
        return self._call("gauge remove", [name], options)

    def pointer_move(self, name: str, point: Pair, /, **options: Value) -> Result:
        """Move a pointer, creating it if need be."""
        return self._call("pointer move", [name, point], options)

    def pointer_set(self, name: str, /, **options: Value) -> Result:
        """Change how a pointer looks."""
        return self._call("pointer set", [name], options)

    def pointer_get(self, name: str, /, **options: Value) -> Result:
        """Read a pointer's position."""
        return self._call("pointer get", [name], options)

    def pointer_list(self, pattern: str | None = None, /, **options: Value) -> Result:
        """List the pointers."""
        return self._call("pointer list", [*_given(pattern)], options)

    def pointer_remove(self, name: str, /, **options: Value) -> Result:
        """Remove a pointer."""
        return self._call("pointer remove", [name], options)

    def device_list(self, **options: Value) -> Result:
        """Say what each input device does, or why it is ignored."""
        return self._call("device list", [], options)

    def activity(self, **options: Value) -> Result:
        """Count as input, for the idle timers."""
        return self._call("activity", [], options)

    def cone_set(self, name: str, /, **options: Value) -> Result:
        """Create a sight cone, or change the options given."""
        return self._call("cone set", [name], options)

    def cone_get(self, name: str, /, **options: Value) -> Result:
        """Read a cone."""
        return self._call("cone get", [name], options)

    def cone_list(self, pattern: str | None = None, /, **options: Value) -> Result:
        """List the cones."""
        return self._call("cone list", [*_given(pattern)], options)

    def cone_remove(self, name: str, /, **options: Value) -> Result:
        """Remove a cone."""
        return self._call("cone remove", [name], options)

    def cone_region(self, name: str, /, **options: Value) -> Result:
        """List the vertices of the region that a cone sees."""
        return self._call("cone region", [name], options)

    def wall_list(self, pattern: str | None = None, /, **options: Value) -> Result:
        """List the walls' names."""
        return self._call("wall list", [*_given(pattern)], options)

    def wall_remove(self, name: str, /, **options: Value) -> Result:
        """Remove a name's walls."""
        return self._call("wall remove", [name], options)

    def target_set(self, name: str, /, **options: Value) -> Result:
        """Create or move something for cones to see."""
        return self._call("target set", [name], options)

    def target_list(self, pattern: str | None = None, /, **options: Value) -> Result:
        """List the targets."""
        return self._call("target list", [*_given(pattern)], options)

    def target_remove(self, name: str, /, **options: Value) -> Result:
        """Remove a target."""
        return self._call("target remove", [name], options)

    def sees(self, cone: str, /, *subjects: Pair, **options: Value) -> Result:
        """Ask whether a cone sees points, targets or pointers."""
        return self._call("sees", [cone, *subjects], options)

    def space_set(self, name: str, size: Pair, /, **options: Value) -> Result:
        """Define a game's own coordinates."""
        return self._call("space set", [name, spell(size, "x")], options)

    def space_list(self, pattern: str | None = None, /, **options: Value) -> Result:
        """List the spaces."""
        return self._call("space list", [*_given(pattern)], options)

    def space_remove(self, name: str, /, **options: Value) -> Result:
        """Remove a space."""
        return self._call("space remove", [name], options)

    def clear(self, pattern: str, /, **options: Value) -> Result:
        """Remove all that matches, except spaces and persistent or protected timers."""
        return self._call("clear", [pattern], options)

    def reload(self, **options: Value) -> Result:
        """Read the configuration again, or say what is wrong with it."""
        return self._call("reload", [], options)

    def status(self, **options: Value) -> Result:
        """Say whether the overlay is visible, and why not."""
        return self._call("status", [], options)

    def snapshot(self, **options: Value) -> Result:
        """Fetch the overlay as it is now."""
        return self._call("snapshot", [], options)

    def clock_advance(self, duration: Duration, /, **options: Value) -> Result:
        """Move the manual clock on."""
        return self._call("clock advance", [duration], options)

    def clock_step(self, n: int | None = None, /, **options: Value) -> Result:
        """Move the manual clock on by ticks of 1/60 s."""
        return self._call("clock step", [*_given(n)], options)
