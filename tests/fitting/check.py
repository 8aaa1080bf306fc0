"""Fits the check's three models, and writes their weights into guard/exact/lexicon.

    python -m tests.fitting.check [FOLDER_OR_FILE...] [--write]

It learns from tests/corpus, the marked replies of the tests and the paths given. Right replies teach it which
field a value is about (clues.toml) and which step worked it out (steps.toml). Right and wrong replies
together teach it the signs of a wrong value (weights.toml). The table shows each group of sets scored by
weights that were fitted without it.
"""

import argparse
import json
from collections import Counter
from functools import partial
from multiprocessing import Pool
from pathlib import Path

import numpy as np

from factbound.guard.exact import lexicon
from factbound.guard.exact.binding import Binder, Subjects, ranking
from factbound.guard.exact.checker import read_reply
from factbound.guard.exact.claims.reading import read_claims
from factbound.guard.exact.deciding import Decider
from factbound.guard.exact.facts.table import Table
from factbound.guard.exact.weighing import features
from tests.benchmarks.check_accuracy import CORPUS, check_row, fault_spans, labelled_rows, outcome, print_row
from tests.fitting.choices import Problem, field_examples, step_examples
from tests.fitting.planted import with_a_wrong_amount
from tests.support.marked_rows import marked_rows

LEXICON = Path(lexicon.__file__).parent
FOLDS = 3
MOST_RIGHT_ROWS = 120
"""Of a set that is not the project's own, this many replies teach the choices."""
MOST_FROM_ONE_SET = 400
"""A large set's examples of signs together count as this many, so that no one set's wording decides."""
COSTS = {"right": 1.5, "wrong": 1.0, "planted": 0.15}
"""A right claim counts for more than a wrong one, since real traffic has few faults."""
COST_OF_A_TEST = 2
PENALTIES = {"odds": 0.5, "any": 3.0, "group": 12.0}
ODDS = ("odds_", "holder_behind", "meant_share", "no_field_s", "field_seldom", "worked_share", "plain_step")
SMALLEST_WEIGHT = 0.05


def read(row):
    document = read_reply(row["response"])
    table = Table(
        row.get("facts"), row.get("others"), row.get("context"), row.get("query"), row.get("messages") or ()
    )
    return document, table, read_claims(document, table)


def choice_examples(examples, rows):
    """The values of a wrong reply teach too, apart from the fault."""
    found = []
    for row in rows:
        document, table, claims = read(row)
        for claim in claims:
            claim.holders = table.holders(claim.value)
        spans = [] if row["grounded"] else fault_spans(row)
        places = {claim: document.original_span(claim.start, claim.end) for claim in claims}
        right = [
            claim
            for claim, (start, end) in places.items()
            if not any(start < last + 3 and end > first - 3 for first, last in spans)
        ]
        found += examples(right, table, Binder(table, Subjects(document, table, claims)))
    return found


def sign_examples(rows, choices, *, is_own):
    """Each weighed claim: right if its reply is good, wrong if it lies on the marked fault."""
    use(choices)
    planted = [with_a_wrong_amount(row) for row in rows[::2] if is_own and row["grounded"]]
    found = []
    for row, label in (*((row, "wrong") for row in rows), *((row, "planted") for row in planted if row)):
        document, table, claims = read(row)
        decider = Decider(document, table, claims)
        decider.rulings()
        spans = [] if row["grounded"] else fault_spans(row)
        for case, signs in decider.weighed:
            start, end = document.original_span(*case.claim.span_against(case.binding.rival))
            if row["grounded"]:
                found.append((features(case.claim, signs), "right"))
            elif any(start < b and end > a and b - a < 4 * (end - start) + 30 for a, b in spans):
                found.append((features(case.claim, signs), label))
    return found


def fit_signs(sets):
    """Logistic regression with a ridge penalty, by Newton's method."""
    counts = Counter(name for found in sets.values() for amounts, _ in found for name in amounts)
    names = sorted(name for name, count in counts.items() if count >= 8)
    flat = [(name, *example) for name, found in sets.items() for example in found]
    x = np.array([[amounts.get(name, 0) for name in names] for _, amounts, _ in flat], dtype=np.float32)
    y = np.array([label != "right" for *_, label in flat], dtype=float)
    share = {name: min(1, MOST_FROM_ONE_SET / (len(found) or 1)) for name, found in sets.items()}
    cost = np.array([(share | {"tests": COST_OF_A_TEST})[name] * COSTS[label] for name, _, label in flat])
    penalty = np.array([_penalty(*name.split(".")) for name in names])
    weights = np.zeros(len(names))
    for _ in range(8):
        chance = 1 / (1 + np.exp(-x @ weights))
        curvature = (x.T * (cost * chance * (1 - chance))) @ x + np.diag(penalty)
        weights -= np.linalg.solve(curvature, x.T @ (cost * (chance - y)) + penalty * weights)
    fitted = zip(names, weights.round(2).tolist(), strict=True)
    return {name: weight for name, weight in fitted if abs(weight) >= SMALLEST_WEIGHT}


def _penalty(group, sign):
    return PENALTIES["group" if group != "any" else "odds" if sign.startswith(ODDS) else "any"]


def use(files):
    for name, tables in files.items():
        lexicon.load(name).update(tables)
    ranking.weights_for.cache_clear()


def write(name, tables):
    """The comments and settings above the first table stay as they are."""

    def written(value):
        if isinstance(value, dict):
            return f"{{ {', '.join(f'{json.dumps(key)} = {item}' for key, item in value.items())} }}"
        return value

    file = LEXICON / f"{name}.toml"
    parts = [file.read_text(encoding="utf-8").partition("\n[")[0].rstrip()]
    for title, table in tables.items():
        parts.append(
            "\n".join([f"[{title}]", *(f"{json.dumps(k)} = {written(v)}" for k, v in table.items())])
        )
    file.write_text("\n\n".join(parts) + "\n", encoding="utf-8")


def scored(rows, files):
    use(files)
    return Counter(outcome(row, check_row(row))[0] for row in rows)


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("paths", type=Path, nargs="*")
    parser.add_argument("--write", action="store_true", help="write the weights that all the sets give")
    arguments = parser.parse_args()
    files = {
        file.stem: file
        for path in (*arguments.paths, CORPUS)
        for file in (sorted(path.glob("*.jsonl")) if path.is_dir() else [path])
    }
    rows = {name: labelled_rows(file) for name, file in files.items()} | {"tests": list(marked_rows())}
    is_own = {name: name not in files or files[name].parent == CORPUS for name in rows}
    folds = [list(files)[fold::FOLDS] for fold in range(FOLDS)] + [[]]
    fold_of = {name: next((at for at, out in enumerate(folds) if name in out), FOLDS) for name in rows}
    teaching = [
        found
        if is_own[name]
        else (right := [row for row in found if row["grounded"]])[:: len(right) // MOST_RIGHT_ROWS + 1]
        for name, found in rows.items()
    ]
    models = [{} for _ in folds]
    for name, examples in (("clues", field_examples), ("steps", step_examples)):
        use(models[FOLDS])
        with Pool() as pool:
            problem = Problem(
                dict(zip(rows, pool.map(partial(choice_examples, examples), teaching, 1), strict=True))
            )
        for model, left_out in zip(models, folds, strict=True):
            model[name] = problem.fit(left_out)
    # The signs are learned from choices that were fitted without the set, as they will be on new replies.
    with Pool() as pool:
        jobs = [
            pool.apply_async(
                sign_examples, (found, models[fold_of[name]]), {"is_own": is_own[name] and name != "tests"}
            )
            for name, found in rows.items()
        ]
        signs = {name: job.get() for name, job in zip(rows, jobs, strict=True)}
    for model, left_out in zip(models, folds, strict=True):
        model["weights"] = {
            "weights": fit_signs({name: signs[name] for name in rows if name not in left_out})
        }
    if arguments.write:
        for name, tables in models[FOLDS].items():
            write(name, tables)
        return
    with Pool() as pool:
        counts = pool.starmap(scored, [(rows[name], models[fold_of[name]]) for name in files], 1)
    print(
        "| Left out | Good replies | With a finding | With only doubts "
        "| Faults | Caught | Caught or doubted |"
    )
    print("|---" * 7 + "|")
    totals = {}
    for (name, file), count in zip(files.items(), counts, strict=True):
        is_a_domain = file.parent.name in ("agents", CORPUS.name) and name not in ("backends", "referrals")
        totals.setdefault(file.parent.name if is_a_domain else name, Counter()).update(count)
    for group, count in sorted(totals.items()):
        print_row(group, count)


if __name__ == "__main__":
    main()
