#!/usr/bin/env python3
"""Credits each of a payment terminal's payments once. Usage: payments.py [SECONDS_FOR_1.00]

The terminal writes a line `ID AMOUNT` for each payment, and repeats it until it reads `ok ID` or
`refused ID`. So this program can be killed at any moment, and so can the daemon: `ok` is written
only once the credit is on disk, and an ID that the daemon has seen adds nothing.
"""

import re
import sys
import time
from decimal import Decimal

import ooze

PAYMENT = re.compile(r"(\S+)\s+([0-9]+(?:[.,][0-9]{1,2})?)")


def credit(overlay: ooze.Connection, payment_id: str, amount: Decimal, rate: int) -> None:
    """Return when the credit is on disk, however long the daemon or its disk is away."""
    while True:
        try:
            overlay.timer_add("credit", str(amount * rate), value=amount, once=payment_id)
            return
        except (ooze.Unreachable, ooze.ConnectionLost, ooze.Storage) as error:
            print(f"payments.py: trying again: {error}", file=sys.stderr)
            time.sleep(0.2)


def main(rate: str = "360") -> None:
    """Answer each line of standard input."""
    with ooze.connect(reconnect=True) as overlay:
        for data in sys.stdin.buffer:
            line = data.decode("utf-8-sig", "backslashreplace").strip()
            if not line:
                continue
            try:
                if not (payment := PAYMENT.fullmatch(line)):
                    raise ooze.Invalid("the form is: ID AMOUNT, such as 8841 0.50")
                credit(overlay, payment[1], Decimal(payment[2].replace(",", ".")), int(rate))
                print("ok", payment[1], flush=True)
            except ooze.Error as error:
                print("refused", line.split()[0], error, flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:2])
