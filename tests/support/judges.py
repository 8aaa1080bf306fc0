"""Rows and in-process judges for tests of the scorer."""

import asyncio
import os
import signal
from contextlib import suppress
from itertools import count
from pathlib import Path

from factbound.guard.exact import Settings
from factbound.guard.rows import Row
from factbound.scoring.judges.base import Identity, Judgement, Scale
from factbound.scoring.running import Policy, Scorer

CLINIC = {"name": "Elm Clinic", "address": "4 Elm Street", "phone": "416-555-0101", "distanceKm": 2.3}
PASSAGE = "Parental leave lasts ten weeks. The canteen serves lunch. The office has a roof garden."
TRUE = "Parental leave lasts ten weeks."
INVENTED = "The office has a swimming pool."
DOUBTED = "Elm Clinic is 9 km away."
DOUBTING = Settings(levels={"distance": "doubt"})

_ids = count()


def row(response=TRUE, **fields):
    """A text-only row about PASSAGE, unless `facts` or `context` is given."""
    known = {} if {"facts", "context"} & fields.keys() else {"context": PASSAGE}
    return Row(**{"id": f"row-{next(_ids)}", "response": response, **known, **fields})


def doubtful(rest="It is at 4 Elm Street.", **fields):
    """Under DOUBTING, the check doubts its first sentence."""
    return row(f"{DOUBTED} {rest}", facts=CLINIC, **fields)


def numbered(size):
    """Good rows that differ from each other."""
    return [row(f"Room {n} has a desk.", context=f"Room {n} has a desk.") for n in range(size)]


def scorer_for(judge, **policy):
    return Scorer(judge, policy=Policy(**policy))


def score_one(judge, one=None, **options):
    [result] = Scorer(judge, **options).score([one or row()])
    return result


class Scripted:
    """Answers with `answer`, or with what that function makes of each case."""

    scale = Scale(0, 1, 0.5)

    def __init__(self, answer=None, batch_size=1, model="one"):
        self.identity = Identity("scripted", model)
        self.answer = answer or Judgement(1.0, "Fine.")
        self.batch_size = batch_size
        self.batches = []

    @property
    def cases(self):
        return [case for batch in self.batches for case in batch]

    async def judge(self, cases):
        self.batches.append(cases)
        return [self.answer(case) if callable(self.answer) else self.answer for case in cases]


class Traceable:
    """Notes each process that loads it. If `folder/kill` exists, one process dies in mid-batch."""

    identity = Identity("traceable")
    scale = Scale(0, 1, 0.5)
    batch_size = 4

    def __init__(self, folder):
        self.folder = Path(folder)

    @property
    def loads(self):
        return [int(pid) for pid in (self.folder / "loads").read_text().split()]

    def load(self):
        with (self.folder / "loads").open("a") as file:
            print(os.getpid(), file=file)

    async def judge(self, cases):
        await asyncio.sleep(0.05)
        with suppress(FileNotFoundError):
            (self.folder / "kill").unlink()
            os.kill(os.getpid(), signal.SIGKILL)
        return [Judgement(sum(case.response.encode()) % 10 / 10, case.response) for case in cases]
