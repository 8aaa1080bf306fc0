"""Fits the weights by which the check chooses a value's field, and the step that worked it out.

An example is one value of a right reply, with the clues of every choice. The weights make the choices that
give that value likely. So right replies teach them, and no one has to mark a field or a step.
"""

import warnings
from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np
import torch

from factbound.guard.exact.arithmetic import Holdings
from factbound.guard.exact.arithmetic.working import can_be_worked_out, reacher, steps_for

warnings.filterwarnings("ignore", "Sparse CSR tensor support is in beta")
torch.set_num_threads(1)  # so that forking afterwards is safe, and the result is the same on any machine

PENALTY = {"any": 0.3, "sort": 2.0, "words": 3.0}
FEWEST_SETS = 4
"""A pair of words gets a weight only if it points to the right choice in this many sets."""
SMALLEST_WEIGHT = 0.08
MOST_FROM_ONE_SET = 500
"""A large set's examples together count as this many, so that no one set's wording decides."""


@dataclass
class Example:
    sort: str | None
    parts: list = field(default_factory=list)
    """Lists of clues, which choices share. A clue that is a pair of words stands first in its choice."""
    members: list = field(default_factory=list)
    """For each choice, the indexes of its parts."""
    rights: list = field(default_factory=list)
    """For each choice, how likely it is to give the value."""
    places: dict = field(default_factory=dict)

    def part(self, name, clues, cues=(), words=()):
        if name not in self.places:
            self.places[name] = len(self.parts)
            pairs = [((cue, word), 1) for word in words for cue in cues]
            self.parts.append([(clue, float(amount)) for clue, amount in clues if amount] + pairs)
        return self.places[name]

    def finished(self):
        self.places = None
        self.sizes = np.array([len(indexes) for indexes in self.members], dtype=np.int8)
        self.members = np.array([index for indexes in self.members for index in indexes], dtype=np.int16)
        self.rights = np.array(self.rights, dtype=np.float32)
        return self


def field_examples(claims, table, binder):
    for claim in claims:
        family = claim.value.family
        is_always_a_field = family == "name" or claim.value.names_its_field
        if claim.is_denied or family == "action" or (is_always_a_field and not claim.holders):
            continue
        if facts := binder.candidates(claim):
            example, around = Example(claim.value.sort), binder.ranking(claim).surroundings
            for fact in facts:
                words = (
                    example.part(fact, around.of_text(fact))
                    if fact.is_prose
                    else example.part(fact.shape, around.of_key(fact), around.cues, fact.key.own_words)
                )
                record = example.part(fact.record, around.of_record(fact.record))
                example.members.append((words, record, example.part((fact, "own"), around.of_fact(fact))))
            example.members.append(
                (example.part("none", around.of_no_field(len(facts)), around.cues, ["none"]),)
            )
            example.rights = [*(fact in claim.holders for fact in facts), not claim.holders]
            if claim.value.names_its_field:
                del example.members[-1], example.rights[-1]
            yield example.finished()


def step_examples(claims, table, binder):
    for claim in claims:
        value = claim.value
        is_repeated = any(value.agrees(fact.value) for fact in table.echoes[value.family] if fact.is_prose)
        if can_be_worked_out(value) and not (claim.holders or claim.is_denied or is_repeated):
            ranking, holdings = binder.ranking(claim), Holdings(table, claims, value.kind)
            example, steps, reaches = Example(None), steps_for(claim, holdings, ranking), reacher(value)
            known = steps.all()
            for result, (operation, *others) in [*known, (None, (steps.unknown(len(known)),))]:
                name = operation.clues[0][0]
                first = example.part(operation, operation.clues, ranking.surroundings.cues, [name])
                example.members.append((first, *(example.part(part, part.clues) for part in others)))
                example.rights.append(value.chance if result is None else reaches(result))
            yield example.finished()


class Problem:
    """The examples of all sets as tensors, so that each fold only chooses their costs."""

    def __init__(self, sets):
        self.sets, self.names, self.pair_sets = sets, {}, defaultdict(set)
        flat = [(name, example) for name, found in sets.items() for example in found]
        self.set_of = [name for name, _ in flat]
        for name, example in flat:
            firsts = example.members[np.cumsum(example.sizes) - example.sizes]
            likeliest = firsts[example.rights == example.rights.max()]
            for index in set(likeliest.tolist()) if len(set(likeliest.tolist())) < 3 else ():
                for clue, _ in example.parts[index]:
                    self.pair_sets[clue].add(name)
        parts = [(example.sort, clues) for _, example in flat for clues in example.parts]
        cells = [
            (row, column, amount)
            for row, (sort, clues) in enumerate(parts)
            for clue, amount in clues
            for column in self._columns(sort, clue)
        ]
        self.parts = _Sparse(*map(np.array, zip(*cells, strict=True)), (len(parts), len(self.names)))
        offsets = np.cumsum([0, *(len(example.parts) for _, example in flat)])
        sizes = np.concatenate([example.sizes for _, example in flat])
        members = np.concatenate([one.members + at for (_, one), at in zip(flat, offsets, strict=False)])
        rows = np.repeat(np.arange(len(sizes)), sizes)
        self.members = _Sparse(rows, members, np.ones(len(rows)), (len(sizes), len(parts)))
        self.owners = torch.tensor(np.repeat(np.arange(len(flat)), [len(one.sizes) for _, one in flat]))
        self.rights = torch.tensor(np.concatenate([example.rights for _, example in flat]))

    def _columns(self, sort, clue):
        if isinstance(clue, str):
            names = [(group, clue) for group in ("any", sort) if group]
        else:
            names = [("words", clue)] if len(self.pair_sets.get(clue, ())) >= FEWEST_SETS else []
        return [self.names.setdefault(name, len(self.names)) for name in names]

    def fit(self, left_out=()):
        """A softmax over each example's choices, with a ridge penalty."""
        share = {name: min(1, MOST_FROM_ONE_SET / (len(found) or 1)) for name, found in self.sets.items()}
        cost = torch.tensor([float(share[name] * (name not in left_out)) for name in self.set_of])
        penalty = torch.tensor([PENALTY.get(group, PENALTY["sort"]) for group, _ in self.names])
        is_used = torch.tensor(
            [
                group != "words" or len(self.pair_sets[clue] - set(left_out)) >= FEWEST_SETS
                for group, clue in self.names
            ]
        )
        weights = torch.zeros(len(self.names))

        def loss():
            odds = self.members.times(self.parts.times(weights)).clamp(-40, 40).exp()
            every, right = (
                torch.zeros_like(cost).index_add(0, self.owners, some) + 1e-30
                for some in (odds, odds * self.rights)
            )
            slope = odds * ((cost / every)[self.owners] - self.rights * (cost / right)[self.owners])
            weights.grad = (self.parts.back(self.members.back(slope)) + penalty * weights) * is_used
            self.surprise = (every / right).log()
            return cost @ self.surprise + penalty @ weights**2 / 2

        torch.optim.LBFGS([weights], max_iter=100, history_size=20, line_search_fn="strong_wolfe").step(loss)
        tables = {"any": {}, "words": {}}
        for (group, clue), weight in sorted(zip(self.names, weights.tolist(), strict=True), key=str):
            if group == "words" and abs(weight) >= 2 * SMALLEST_WEIGHT:
                tables[group].setdefault(clue[0], {})[clue[1]] = round(weight, 2)
            elif group != "words" and abs(weight) >= SMALLEST_WEIGHT:
                tables.setdefault(group, {})[clue] = round(weight, 2)
        return tables


class _Sparse:
    def __init__(self, rows, columns, amounts, size):
        places = torch.tensor(np.stack([rows, columns]))
        matrix = torch.sparse_coo_tensor(places, amounts, size, dtype=torch.float32, check_invariants=False)
        self.times, self.back = matrix.to_sparse_csr().mv, matrix.t().to_sparse_csr().mv
