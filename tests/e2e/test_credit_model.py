"""Every request that can touch a timer, from every source, against a model made from the manual.

OOZE_MODEL_STEPS and OOZE_MODEL_SEEDS make it longer.
"""

import copy
import os
import random
from collections import Counter
from contextlib import ExitStack
from dataclasses import dataclass, field
from fnmatch import fnmatchcase

import pytest
from disk import Disk
from harness import Client, wait_for

STEPS = int(os.environ.get("OOZE_MODEL_STEPS", 500))
SEEDS = int(os.environ.get("OOZE_MODEL_SEEDS", 3))

SECTIONS = {
    "credit": {"persist": True, "protected": True, "metered": True, "max": 900},
    "bank": {"persist": True},
}
NAMES = [*SECTIONS, "credit", "a", "b"]
PATTERNS = ["*", "b*", "none*"]
FLAGS = ["persist", "protected", "metered", "free", "reset-on-input"]
KEPT = ["persist", "protected", "metered", "max"]


@dataclass
class Request:
    verb: str
    name: str = ""
    seconds: int | None = None
    options: dict = field(default_factory=dict)

    def __str__(self):
        noun = [] if self.verb in ("clear", "activity") else ["timer"]
        amount = [] if self.seconds is None else [str(self.seconds)]
        return " ".join([*noun, self.verb, self.name, *amount, *words(self.options)])


def words(options):
    spelled = {True: "yes", False: "no"}
    return [f"{k}={spelled[v] if isinstance(v, bool) else v}" for k, v in options.items()]


BUTTONS = {
    "coin": Request("add", "credit", 60, {"value": "0.25"}),
    "note": Request("add", "bank", 200, {"value": "0.75"}),
    "service": Request("add", "credit", 30),
    "wipe": Request("start", "credit", 0, {"force": True}),
    "free": Request("set", "credit", None, {"free": True}),
    "remove": Request("cancel", "b*", None, {"force": True}),
}
CONFIG = "".join(
    [f"[timer {name}]\nduration=0\n" + "\n".join(words(o)) + "\n" for name, o in SECTIONS.items()]
    + [f"[button {name}]\ncode=KEY_5\nrequest={request}\n" for name, request in BUTTONS.items()]
)


class Refused(Exception):
    """Its argument is the error's code."""


@dataclass
class Timer:
    remaining: int = 0
    restarts_from: int = 0
    paused: bool = False
    options: dict = field(default_factory=dict)
    holders: Counter = field(default_factory=Counter)
    runners: set = field(default_factory=set)
    passing_ids: dict = field(default_factory=dict)
    refilled: bool = False
    spent: bool = True  # its one charge, which returns when it expires

    def has(self, option):
        return bool(self.options.get(option))

    @property
    def state(self):
        unrun = self.has("metered") and not self.runners
        if self.paused or +self.holders or self.has("free") or unrun:
            return "paused"
        return "running" if self.remaining else "expired"

    def rewind(self):
        self.remaining, self.refilled, self.spent = self.restarts_from, False, True

    def take(self, options, was_metered):
        self.options |= {key: options[key] for key in [*FLAGS, "max"] if key in options}
        self.paused = options.get("paused", self.paused)
        if self.has("metered") and not was_metered:
            self.paused = False
        if self.has("persist"):
            self.holders.pop("draw", None)
            self.runners.discard("draw")

    def fields(self):
        flags = {key: "yes" if self.has(key) else "no" for key in FLAGS[:4]}
        return {"state": self.state, "remaining": f"{self.remaining}.000", **flags}


class Model:
    def __init__(self):
        self.timers = {}
        self.ids = {}  # of persistent timers, by name and ID
        self.payments = []

    def configure(self, at_start):
        for name, section in SECTIONS.items():
            if at_start and name not in self.timers:
                self.timers[name] = Timer(options=dict(section))
            timer = self.timers.get(name)
            if timer:
                timer.take(section | {"persist": timer.has("persist")}, timer.has("metered"))

    def stored(self):
        """What must be on disk before an ok."""
        timers = {
            name: (timer.remaining, [timer.options.get(key) or None for key in [*FLAGS, "max"]])
            for name, timer in self.timers.items()
            if timer.has("persist")
        }
        return timers, self.payments, self.ids

    def matches(self, pattern):
        names = [name for name in sorted(self.timers) if fnmatchcase(name, pattern)]
        if not names and "*" not in pattern:
            raise Refused("not-found")
        return names

    def is_closed_to_draw(self, name, verb):
        timer = self.timers.get(name, Timer())
        may_hold = verb == "hold" and timer.has("reset-on-input")
        return timer.has("persist") or (name in SECTIONS and not may_hold)

    def settle(self):
        for timer in self.timers.values():
            timer.spent = bool(timer.remaining) or (timer.spent and timer.state != "expired")

    def apply(self, request, who):
        """Returns the fields that the reply must have."""
        if who == "draw" and request.verb not in ("clear", "activity", "release"):
            names = [request.name] if request.verb == "start" else self.matches(request.name)
            if any(self.is_closed_to_draw(name, request.verb) for name in names):
                raise Refused("denied")
            if request.options.get("persist"):
                raise Refused("denied")
        fields = getattr(self, request.verb)(request, who)
        self.settle()
        return fields or {}

    def need_force(self, timer, request):
        if timer.has("protected") and not request.options.get("force"):
            raise Refused("denied")

    def start(self, request, _):
        options = request.options
        timer = self.timers.get(request.name)
        replaces = timer and options.get("persist") and not timer.has("persist")
        if timer and options.get("if-missing") and not replaces:
            return
        if timer and not (replaces and options.get("if-missing")):
            self.need_force(timer, request)
        timer = self.timers.setdefault(request.name, Timer())
        was = timer.options
        timer.options = {key: was[key] for key in KEPT if key in was and was.get("persist")}
        timer.restarts_from = request.seconds
        timer.rewind()
        timer.paused = False
        timer.take(options, was.get("metered"))

    def set(self, request, _):
        for timer in map(self.timers.get, self.matches(request.name)):
            if request.options.keys() - {"label", "free", "force"}:
                self.need_force(timer, request)
            timer.take(request.options, timer.has("metered"))

    def add(self, request, who):
        value, once = request.options.get("value"), request.options.get("once")
        names = [name for name in sorted(self.timers) if fnmatchcase(name, request.name)]
        persistent = [name for name in names if self.timers[name].has("persist")]
        if value and not persistent and who in BUTTONS:
            self.payments.append(value)
            return None
        self.matches(request.name)
        if value and not persistent:
            raise Refused("invalid")

        added, known = 0, False
        for name in names:
            timer = self.timers[name]
            ids = self.ids.setdefault(name, {}) if name in persistent else timer.passing_ids
            if once in ids:
                if ids[once] != (request.seconds, value):
                    raise Refused("invalid")
                known |= name in persistent
                continue
            if request.seconds < 0:
                self.need_force(timer, request)
            if once:
                ids[once] = request.seconds, value
            ceiling = max(timer.options.get("max", 10**9), timer.remaining)
            change = min(max(timer.remaining + request.seconds, 0), ceiling) - timer.remaining
            timer.refilled |= not timer.remaining and change > 0 and timer.restarts_from > 0
            timer.remaining += change
            if not timer.refilled:
                timer.restarts_from = max(timer.restarts_from, timer.remaining)
            added += change
        self.ids = {name: ids for name, ids in self.ids.items() if ids}
        if value and not known:
            self.payments.append(value)
        return {"added": f"{added}.000"}

    def use(self, request, _):
        timer = self.timers[self.matches(request.name)[0]]
        if timer.has("protected"):
            raise Refused("denied")
        if timer.spent:
            return {"result": "not-ready"}
        timer.rewind()
        return None

    def pause(self, request, _):
        for name in self.matches(request.name):
            self.timers[name].paused = request.verb == "pause"

    resume = pause

    def cancel(self, request, _):
        for name in self.matches(request.name):
            self.need_force(self.timers.pop(name), request)

    def clear(self, request, who):
        for name, timer in list(self.timers.items()):
            spared = timer.has("persist") or timer.has("protected")
            spared |= who == "draw" and name in SECTIONS
            if fnmatchcase(name, request.name) and not spared:
                del self.timers[name]

    def activity(self, _, who):
        for timer in self.timers.values():
            if timer.has("reset-on-input") and not (who == "draw" and timer.has("persist")):
                timer.rewind()

    def hold(self, request, who):
        for name in self.matches(request.name):
            self.timers[name].holders[who] += 1

    def release(self, request, who):
        for name in self.matches(request.name):
            self.let_go(self.timers[name], who, 1)

    def let_go(self, timer, who, count):
        if timer.holders[who] > 0:
            timer.holders[who] -= min(count, timer.holders[who])
            if not +timer.holders and timer.has("reset-on-input"):
                timer.rewind()

    def run(self, request, who):
        self.timers[self.matches(request.name)[0]].runners.add(who)

    def hang_up(self, who):
        for timer in self.timers.values():
            timer.runners.discard(who)
            self.let_go(timer, who, 10**9)

    def advance(self, seconds):
        for timer in self.timers.values():
            if timer.state == "running":
                timer.remaining = max(timer.remaining - seconds, 0)

    def restart(self):
        self.timers = {name: t for name, t in self.timers.items() if t.has("persist")}
        for timer in self.timers.values():
            timer.holders, timer.runners = Counter(), set()
        self.configure(at_start=True)


class Cabinet:
    def __init__(self, disk, seed):
        self.disk, self.daemon = disk, disk.daemon
        self.rng = random.Random(seed)
        self.model = Model()
        self.model.configure(at_start=True)
        self.history = []
        self.sent = []  # payments, to be sent again
        self.seen = Counter()
        self.failing = False
        self.start()

    def start(self):
        self.daemon.start()
        self.clients = {who: self.connect(who) for who in ("owner", "meter", "draw")}

    def connect(self, who):
        if who != "draw":
            return self.daemon.connect()
        self.daemon.clients.append(Client(self.daemon.socket.with_name("draw")))
        return self.daemon.clients[-1]

    def some(self, choices, chance):
        return {key: value for key, value in choices.items() if self.rng.random() < chance}

    def timer_options(self):
        flags = {key: self.rng.random() < 0.65 for key in [*FLAGS, "paused"]}
        options = self.some({**flags, "max": self.rng.choice([100, 900]), "label": "x"}, 0.17)
        return options | self.some({"force": True}, 0.5)

    def random_add(self, name):
        if self.sent and self.rng.random() < 0.25:
            again = copy.deepcopy(self.rng.choice(self.sent))
            again.seconds *= self.rng.choice([1, 1, 1, -1, 2])
            return again
        number = len(self.history)
        options = self.some({"value": f"{number + 1}.50", "once": f"id{number}"}, 0.65)
        options |= self.some({"force": True}, 0.3)
        request = Request("add", name, self.rng.choice([-40, 0, 30, 60, 180, 500]), options)
        self.sent += [request] * ("once" in options)
        return request

    def random_request(self, in_batch=False):
        verbs = ["add"] * 9 + ["start", "set"] * 3 + ["pause", "resume", "resume"]
        verbs += ["use", "cancel", "clear", "activity"]
        verb = self.rng.choice(verbs + ["hold", "release", "run", "run"] * (not in_batch))
        takes_pattern = verb not in ("start", "use", "run") and self.rng.random() < 0.2
        name = self.rng.choice(PATTERNS if takes_pattern else NAMES)
        if verb == "add":
            return self.random_add(name)
        if verb == "start":
            options = self.timer_options() | self.some({"if-missing": True}, 0.25)
            return Request(verb, name, self.rng.choice([0, 20, 300]), options)
        if verb == "set":
            return Request(verb, name, None, self.timer_options())
        force = self.some({"force": True}, 0.5 * (verb == "cancel"))
        return Request(verb, "" if verb == "activity" else name, None, force)

    def predict(self, requests, who):
        after = copy.deepcopy(self.model)
        try:
            return "ok", [after.apply(request, who) for request in requests], after
        except Refused as refusal:
            return refusal.args[0], [], self.model

    def request(self):
        who = self.rng.choice(["owner", "owner", "meter", "draw"])
        client = self.clients[who]
        if self.rng.random() < 0.15:
            requests = [self.random_request(in_batch=True) for _ in range(self.rng.randint(1, 3))]
            reply = client.batch(*map(str, requests))
            answers = reply.rows
        else:
            requests = [self.random_request()]
            reply = client.ask(str(requests[0]))
            answers = [{"result": reply.code, **reply}]
        self.history.append(f"{who}: {'; '.join(map(str, requests))} -> {reply.line}")
        self.seen[reply.code] += 1

        code, expected, after = self.predict(requests, who)
        if self.failing and reply.code == "storage":
            assert self.model.stored()[0] or after.stored()[0]
            return
        # The manual does not say which of several reasons for a refusal comes first.
        several = any("*" in r.name or (r.seconds or 0) < 0 for r in requests)
        if code != "ok" and (who == "draw" or several):
            assert reply.code in ("denied", "invalid", "not-found")
        else:
            assert reply.code.replace("not-ready", "ok") == code
        for answer, fields in zip(answers, expected, strict=code == "ok"):
            assert fields.items() <= answer.items()
        if self.failing and all(r.verb not in ("activity", "release") for r in requests):
            assert after.stored() == self.model.stored(), "acknowledged, but cannot be stored"
        self.model = after

    def press(self, name=None):
        name = name or self.rng.choice([*BUTTONS, "coin", "coin", "note"])
        reply = self.daemon.ask(f"button press {name}")
        self.history.append(f"button press {name} -> {reply.line}")
        self.model = self.predict([BUTTONS[name]], name)[2]

    def advance(self):
        seconds = self.rng.choice([1, 7, 45, 400])
        self.history.append(f"clock advance {seconds}")
        self.daemon.ok(f"clock advance {seconds}")
        self.model.advance(seconds)

    def hang_up(self):
        who = self.rng.choice(list(self.clients))
        self.history.append(f"{who} hangs up")
        self.clients[who].ok("space list")
        self.daemon.hang_up(self.clients[who])
        self.clients[who] = self.connect(who)
        self.clients[who].ok("space list")
        self.model.hang_up(who)

    def reload(self):
        self.history.append("reload")
        self.daemon.ok("reload")
        self.model.configure(at_start=False)

    def restart(self):
        self.history.append("restart")
        for who, client in self.clients.items():
            client.ok("space list")
            self.daemon.hang_up(client)
            self.model.hang_up(who)
            self.model.settle()
        self.daemon.stop()
        self.start()
        self.model.restart()

    def cut_power(self):
        """Running time may come back, so each stored timer is first changed by a request."""
        for name, timer in self.model.timers.items():
            if timer.has("persist"):
                self.daemon.ok(f"timer add {name} 0")
        self.history.append("power cut")
        self.disk.cut_power()
        self.start()
        self.model.restart()

    def fail_for_a_while(self):
        """Clients are refused meanwhile. Coins are kept, and come when the disk is back."""
        self.history.append("the disk fails")
        with self.disk.failing():
            self.failing = True
            for _ in range(6):
                self.request()
                self.compare()
            coins = self.rng.choices(["coin", "note"], k=self.rng.randint(0, 2))
            for coin in coins:
                self.press(coin)
            self.failing = False
        self.history.append("the disk is back")
        wait_for(self.settle, "the coins that were kept")

    def settle(self):
        self.daemon.ok("timer start probe 0 persist", "timer cancel probe")
        return len(self.payments()) >= len(self.model.payments)

    def payments(self):
        return [row["value"] for row in self.daemon.ok("takings list").rows if row.get("value")]

    def compare(self):
        rows = {row["name"]: row for row in self.daemon.ok("timer list").rows}
        assert rows.keys() == self.model.timers.keys()
        for name, timer in self.model.timers.items():
            assert {key: rows[name][key] for key in timer.fields()} == timer.fields(), name

    def step(self):
        moves = {self.request: 70, self.press: 10, self.advance: 10, self.hang_up: 4}
        moves |= {self.reload: 2, self.restart: 1, self.cut_power: 1, self.fail_for_a_while: 2}
        move = self.rng.choices(list(moves), list(moves.values()))[0]
        move()
        self.model.settle()
        self.compare()
        if move != self.request or self.rng.random() < 0.1:
            assert self.payments() == self.model.payments


@pytest.mark.parametrize("seed", range(SEEDS))
def test_every_acknowledged_value_is_in_the_takings_once_and_credit_is_right(make_daemon, seed):
    daemon = make_daemon(config=CONFIG, size="64x48")
    daemon.command += ["--draw-socket", daemon.socket.with_name("draw")]
    with ExitStack() as stack:
        disk = Disk(daemon)
        stack.callback(disk.close)
        stack.callback(daemon.stop)
        cabinet = Cabinet(disk, seed)
        stack.callback(lambda: print(*cabinet.history[-25:], sep="\n"))
        for _ in range(STEPS):
            cabinet.step()
        cabinet.restart()
        cabinet.compare()
        assert cabinet.payments() == cabinet.model.payments
    assert len(cabinet.model.payments) > STEPS / 20
    assert cabinet.seen.keys() >= {"ok", "denied", "invalid", "not-found", "storage"}
