"""Random requests and clock steps, against a model that ticks a tenth of a second at a time."""

import random
from dataclasses import dataclass, field

import pytest

NAMES = ["a", "b", "c"]


KEPT = {"persist", "max"}


@dataclass
class Model:
    """Times are in tenths of a second. `note` records an event."""

    note: object
    duration: int = 0
    remaining: int = 0
    options: dict = field(default_factory=dict)
    spent: int = 0
    paused: bool = False
    armed: bool = False
    announced: bool = False
    holds: int = 0
    refilled: int = 0
    seen: dict = field(default_factory=dict)
    stored: dict = field(default_factory=dict)  # a persistent timer's IDs outlast it

    @property
    def most(self):
        return self.options.get("charges", 1)

    @property
    def state(self):
        if self.paused or self.holds:
            return "paused"
        return "armed" if self.armed else "running" if self.remaining else "expired"

    def settle(self):
        if self.remaining:
            self.announced = False
            self.spent = max(self.spent, 1)
        elif self.state == "expired" and not self.announced:
            self.spent = max(self.spent - 1, 0) if self.duration else 0
            if self.spent == 0:
                self.note("expired")
                self.announced = True
            if self.spent or self.options.get("repeat"):
                self.remaining, self.refilled = self.duration, 0
                self.settle()

    def rewind(self):
        self.remaining, self.spent, self.armed, self.announced = self.duration, 1, False, False
        self.refilled = 0

    def start(self, duration, options):
        if options.get("if-ready") and self.spent >= self.most:
            return "not-ready"
        if self.options.get("persist"):
            options = {key: self.options[key] for key in self.options.keys() & KEPT} | options
        self.options, self.paused = options, bool(options.get("paused"))
        if options.get("if-ready") and self.remaining:
            self.spent = min(self.spent + 1, self.most)
            self.duration, self.armed = max(duration, self.remaining), False
            self.refilled = 0
        else:
            self.duration = duration
            self.rewind()
            self.armed = bool(options.get("arm-on-input"))
        return "ok"

    def add(self, amount, once):
        """Returns what was added, or None if the ID is known with another amount."""
        ids = self.stored if self.options.get("persist") else self.seen
        if once in ids:
            return 0 if ids[once] == amount else None
        if once:
            ids[once] = amount
        ceiling = max(self.options.get("max", 10**9), self.remaining)
        before, self.remaining = self.remaining, min(max(self.remaining + amount, 0), ceiling)
        if not before and self.remaining and self.duration:
            self.refilled = self.remaining
        elif self.refilled:
            self.refilled = max(self.refilled, self.remaining)
        else:
            self.duration = max(self.duration, self.remaining)
        return self.remaining - before

    def input(self):
        stopped = self.armed or not self.remaining
        if self.options.get("reset-on-input") or (stopped and self.options.get("arm-on-input")):
            self.rewind()

    def release(self):
        self.holds -= 1
        waiting = self.options.get("arm-on-input") and (self.armed or not self.remaining)
        if not self.holds and self.options.get("reset-on-input") and not waiting:
            self.rewind()

    def tick(self):
        for _ in range(self.options.get("rate", 1)):
            if self.state == "running":
                self.remaining -= 1
                self.settle()

    def fields(self):
        return {
            "state": self.state,
            "remaining": seconds(self.remaining),
            "duration": seconds(self.refilled or self.duration),
            "charges": str(self.most - self.spent),
        }


def seconds(tenths):
    return f"{tenths / 10:.3f}"


def random_options(rng):
    choices = {"charges": rng.randint(1, 3), "rate": rng.choice([0, 2, 4]), "max": 40}
    flags = ["paused", "repeat", "persist", "reset-on-input", "arm-on-input", "if-missing"]
    choices |= dict.fromkeys(flags, True)
    options = {key: value for key, value in choices.items() if rng.random() < 0.2}
    return options | ({"if-ready": True} if rng.random() < 0.4 else {})


def option_words(options):
    return " ".join(
        key if value is True else f"{key}={seconds(value) if key == 'max' else value}"
        for key, value in options.items()
    )


class Game:
    def __init__(self, daemon, seed):
        self.client = daemon.watch()
        self.rng = random.Random(seed)
        self.models = {}
        self.events = []
        self.stored = {}

    def start(self, name):
        options = random_options(self.rng)
        duration = self.rng.randint(int("repeat" in options), 30)
        reply = self.client.ask(f"timer start {name} {seconds(duration)} {option_words(options)}")
        expected = "ok"
        old = self.models.get(name)
        settles = old and (old.options.get("persist") or "persist" not in options)
        if not settles or "if-missing" not in options:
            model = Model(lambda event: self.events.append(f"timer.{event} name={name}"))
            model.stored = self.stored.setdefault(name, {})
            expected = self.models.setdefault(name, model).start(duration, options)
        assert reply.code == expected

    def add(self, name):
        amount, once = self.rng.randint(-20, 20), self.rng.choice([None, *range(1, 6)])
        reply = self.client.ask(f"timer add {name} {seconds(amount)} {f'once={once}' * bool(once)}")
        added = self.models[name].add(amount, once)
        assert reply.code == "invalid" if added is None else reply["added"] == seconds(added)

    def pause(self, name):
        self.client.ok(f"timer pause {name}")
        self.models[name].paused = True

    def resume(self, name):
        self.client.ok(f"timer resume {name}")
        self.models[name].paused = self.models[name].announced = False

    def hold(self, name):
        self.client.ok(f"timer hold {name}")
        self.models[name].holds += 1

    def release(self, name):
        self.client.ok(f"timer release {name}")
        if self.models[name].holds:
            self.models[name].release()

    def cancel(self, name):
        self.client.ok(f"timer cancel {name}")
        del self.models[name]

    def fail_a_batch(self, name):
        requests = [f"timer add {name} 1 once=new", "activity", "timer cancel *", "timer pause no"]
        assert self.client.batch(*requests).code == "not-found"

    def activity(self, _):
        self.client.ok("activity")
        for model in self.models.values():
            model.input()

    def advance(self, _):
        tenths = self.rng.randint(0, 25)
        self.client.ok(f"clock advance {seconds(tenths)}")
        for model in self.models.values():
            for _ in range(tenths):
                model.tick()

    def move(self):
        name = self.rng.choice(NAMES)
        moves = [self.start, self.add, self.advance] * 4 + [self.resume, self.release] * 3
        moves += [self.pause, self.hold, self.cancel, self.activity, self.fail_a_batch]
        (self.rng.choice(moves) if name in self.models else self.start)(name)
        for model in self.models.values():
            model.settle()

    def compare(self):
        rows = {row["name"]: row for row in self.client.ok("timer list").rows}
        assert rows.keys() == self.models.keys()
        for name, model in self.models.items():
            assert {key: rows[name][key] for key in model.fields()} == model.fields(), model
            done = (
                1 - model.remaining / (model.refilled or model.duration) if model.remaining else 1
            )
            assert float(rows[name]["progress"]) == pytest.approx(done, abs=2e-6)
        expiries = [event for event in self.client.events() if "expired" in event]
        assert sorted(expiries) == sorted(self.events)
        self.events.clear()


@pytest.mark.parametrize("seed", range(4))
def test_timers_agree_with_a_simple_model(start_daemon, seed):
    game = Game(start_daemon(size="64x48"), seed)
    for _ in range(1500):
        game.move()
        game.compare()
