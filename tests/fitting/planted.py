"""Wrong amounts planted in right replies. They show the fit how often a wrong value follows from others."""

import re
from random import Random

from factbound.guard.exact.checker import examine
from factbound.guard.exact.deciding import Outcome
from factbound.guard.exact.values.quantities import Quantity
from tests.benchmarks.check_accuracy import INPUTS

DIGITS = re.compile(r"\d[\d,]*\d(?:\.\d+)?|\d(?:\.\d+)?")


def with_a_wrong_amount(row):
    """The row with one supported amount changed by a fifth or more, or None if it has no such amount."""
    random, examined = Random(row["response"]), examine(**{name: row.get(name) for name in INPUTS})
    amounts = [
        digits
        for ruling in examined.rulings
        if ruling.outcome is Outcome.SUPPORTED and ruling.rule in ("held", "worked_out")
        if isinstance(value := ruling.claim.value, Quantity) and value.number > 1
        if not (value.between or value.is_like_a_year or value.hedge not in (None, "about"))
        if (
            digits := DIGITS.search(
                row["response"], *examined.document.original_span(ruling.claim.start, ruling.claim.end)
            )
        )
    ]
    if not amounts:
        return None
    digits = random.choice(amounts)
    number, places = float(digits[0].replace(",", "")), len(digits[0].partition(".")[2])
    grain = 5 if number % 5 == 0 and number > 20 else 10**-places
    wrong = round(number * random.uniform(1.2, 1.8) ** random.choice((-1, 1)) / grain) * grain
    written = f"{wrong if wrong != number else number + 1:{',' * (',' in digits[0])}.{places}f}"
    response = row["response"][: digits.start()] + written + row["response"][digits.end() :]
    span = {"start": digits.start(), "end": digits.start() + len(written)}
    return row | {"response": response, "grounded": False, "spans": [span]}
