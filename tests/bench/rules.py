"""What rules cost an event that matches none of them."""

import statistics

from measure import cpu_us, row, running

from harness import pipeline  # isort: skip (measure has put its folder on the path)

EVENTS = 20_000
TRIGGERS = [
    "signal door/{}",
    "signal room/{}/*",
    "timer.expired t{}",
    "timer.added credit value={}",
]
RULES = "".join(
    f"[rule r{n}]\non={TRIGGERS[n % len(TRIGGERS)].format(n)}\nrequest=activity\n"
    for n in range(1000)
)


def cost_us(daemon):
    before = cpu_us(daemon)
    assert set(pipeline(daemon.client, ["signal door/bell"] * EVENTS)) == {"ok"}
    return (cpu_us(daemon) - before) / EVENTS


def main():
    with running(size="64x48") as bare, running(size="64x48", config=RULES) as ruled:
        turns = [(cost_us(bare), cost_us(ruled)) for _ in range(15)]
    alone, ours = map(statistics.median, zip(*turns, strict=True))
    work = "An event that matches none of 1,000 rules"
    row(work, ours, "µs", "1.1x as much", ours < 1.1 * alone, alone, "with no rules")


if __name__ == "__main__":
    main()
