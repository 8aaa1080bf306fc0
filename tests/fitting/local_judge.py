"""Fits the local judge's weights, and measures them on domains that were left out.

python -m tests.fitting.local_judge tests/corpus [MORE_REPLIES[:ROWS] ...] [--write] [--cache FOLDER]

Each argument is a set: a file or a folder of labelled replies, with the wrong words marked. Every figure
comes from weights that were fitted without the reply's own domain. `--write` saves those fitted on all.
"""

import argparse
import json
import random
import re
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import torch

from factbound.scoring.claims.words import content
from factbound.scoring.deciding import Bar
from factbound.scoring.judges.local import DEFAULT_MODEL, risk
from factbound.scoring.judges.local.model import Pair
from factbound.scoring.judges.local.probe import Example, Probe, words_in, written_examples, written_sentences
from factbound.scoring.judges.local.reader import Reader
from factbound.scoring.judges.local.signals import STAGES, Inquiry, inquiries
from factbound.scoring.judges.local.verdicts import STANDS, judgement
from tests.fitting.caching import CachedModel
from tests.fitting.replies import load, report, through_the_rules

FAULTY_SHARES = {"planted": 1 / 10, "found": 1 / 3}
"""Scores are chances in traffic of which this share is faulty. Each set is weighted to it, by whether its
faults were planted in short replies or found by people in long ones."""
FOLDS = 7
STATEMENTS_OF_A_SET = 4000
"""A larger set is weighted down to this, so that long replies do not outvote short ones."""
PENALTY, WRONG_WORDS_RIDGE = 0.3, 5000
TURNED, TURNED_WEIGHT = 400, 0.15
SHORT_WORDS, SHORT_WEIGHT = 7, 0.3
OPPOSITES = {
    **{verb: f"{verb} not" for verb in ("is", "are", "was", "were", "will", "must")},
    "can": "cannot",
    "has": "does not have",
    "includes": "does not include",
    "covers": "does not cover",
}
OPPOSITES |= {denial: verb for verb, denial in OPPOSITES.items()}
OPPOSITES |= {
    "isn't": "is",
    "aren't": "are",
    "can't": "can",
    "won't": "will",
    "doesn't": "does",
    "don't": "do",
}
TURNABLE = re.compile(rf"\b(?:{'|'.join(sorted(OPPOSITES, key=len, reverse=True))})(?= )")


class Sample(NamedTuple):
    inquiry: Inquiry
    fold: int
    wrong_words: frozenset[str] | None
    """None for a statement that is right."""
    weight: float

    @property
    def is_wrong(self):
        return self.wrong_words is not None


def samples_of(replies, asked, folds):
    """One set's statements, as far as the check leaves them to the judge."""
    labels = Counter(reply.data["grounded"] for reply in replies)
    by_people = any(r.data.get("label_by") == "people" and not r.data["grounded"] for r in replies)
    share = FAULTY_SHARES["found" if by_people else "planted"]
    if_faulty = share / (1 - share) * labels[True] / max(labels[False], 1)
    scale = min(1, STATEMENTS_OF_A_SET / sum(len(asked[id(reply)]) for reply in replies))
    for reply in replies:
        for inquiry in asked[id(reply)]:
            span = inquiry.reading.statement.span
            said = [reply.data["response"][a:b] for a, b in reply.faults if a < span.end and span.start < b]
            wrong_words = frozenset(content(" ".join(said))) if said else None
            weight = scale * (1 if reply.data["grounded"] else if_faulty)
            yield Sample(inquiry, folds[reply.domain], wrong_words, weight)


def turned_around(samples, replies, asked):
    """Statements that repeat a fact, with a "not" put in or taken out. The sets have too few of those."""
    folds, rows = {id(sample.inquiry): sample.fold for sample in samples}, []
    for reply in replies:
        for inquiry in asked[id(reply)] if reply.data["grounded"] else ():
            signals, span, text = inquiry.signals, inquiry.reading.statement.span, reply.data["response"]
            repeats = (
                signals["states"] and signals["outside_best_line"] < 0.34 and not signals["denial_differs"]
            )
            if repeats and (verb := TURNABLE.search(text, span.start, span.end)):
                turned = text[: verb.start()] + OPPOSITES[verb[0]] + text[verb.end() :]
                rows.append(reply.data | {"response": turned, "at": verb.start(), "fold": folds[id(inquiry)]})
    for twin in through_the_rules(random.Random(0).sample(rows, min(TURNED, len(rows)))):
        for inquiry in inquiries(twin.case) if twin.case else ():
            span = inquiry.reading.statement.span
            if span.start <= twin.data["at"] < span.end:
                yield Sample(inquiry, twin.data["fold"], inquiry.reading.words, TURNED_WEIGHT)


def short_additions(replies, folds):
    """Good replies, each with a short written sentence added. The sets' inventions are nearly all long."""
    hosts = [
        reply for reply in replies if reply.data["grounded"] and reply.case and reply.data["set"] == "corpus"
    ]
    rows = []
    for text, (_, claim) in written_sentences().items():
        if len(text.split()) <= SHORT_WORDS and not any(map(str.isdigit, text)):
            host = random.Random(text).choice(hosts)
            added = {
                "response": f"{host.data['response']}\n\n{text}",
                "claim": claim,
                "fold": folds[host.domain],
            }
            rows.append(host.data | added)
    for reply in through_the_rules(rows):
        for inquiry in inquiries(reply.case)[-1:] if reply.case else ():
            wrong_words = inquiry.reading.words if reply.data["claim"] else None
            yield Sample(inquiry, reply.data["fold"], wrong_words, SHORT_WEIGHT)


def regress(inputs, targets, weights):
    """Logistic regression with a ridge penalty, by Newton's method."""
    fit, ridge = inputs.new_zeros(inputs.shape[1]), 2 * PENALTY * torch.eye(inputs.shape[1]).double()
    for _ in range(12):
        chances = (inputs @ fit).sigmoid()
        slope = inputs.T @ (weights * (chances - targets)) + ridge @ fit
        curvature = (inputs * (weights * chances * (1 - chances))[:, None]).T @ inputs + ridge
        fit -= torch.linalg.solve(curvature, slope)
    return fit


def fit_stage(samples):
    """Gives each statement its risk by the other domains' weights, and returns the weights of all."""
    terms = [risk.terms(sample.inquiry.signals) for sample in samples]
    inputs = torch.tensor([list(each.values()) for each in terms]).double()
    targets, weights = torch.tensor([(sample.is_wrong, sample.weight) for sample in samples]).double().T
    for fold in {sample.fold for sample in samples}:
        own = torch.tensor([sample.fold == fold for sample in samples])
        risks = (inputs[own] @ regress(inputs[~own], targets[~own], weights[~own])).sigmoid()
        for sample, chance in zip((s for s in samples if s.fold == fold), risks.tolist(), strict=True):
            sample.inquiry.risk = chance
    return dict(zip(terms[0], regress(inputs, targets, weights).round(decimals=3).tolist(), strict=True))


def written_beside_a_premise(model):
    """The written sentences, each beside a fact that it does not follow from.

    Few labelled replies give advice, and without these the probe would take any advice for an invention.
    """
    sentences = written_sentences()
    facts = {
        text: domain
        for text, (domain, claim) in sentences.items()
        if not claim and any(map(str.isdigit, text))
    }
    premises = {domain: text for text, domain in facts.items()}
    claims = {
        Pair(premises.get(domain, "It is Monday."), text): claim
        for text, (domain, claim) in sentences.items()
        if text not in facts
    }
    return [
        Example(word.state, word.start in claims[pair])
        for pair, inference in model.infer(list(claims)).items()
        for word in words_in(pair.hypothesis, inference.tokens)
    ]


def fit_wrong_words(stage, reader, samples):
    """Measures each statement with the other domains' probe, and returns the probe of all."""
    examples = [(None, example) for example in written_beside_a_premise(reader.model)]
    examples += [
        (sample.fold, Example(word.state, bool(word.concepts & (sample.wrong_words or set()))))
        for sample in samples
        for word in sample.inquiry.judged_words
    ]
    for fold in {sample.fold for sample in samples}:
        probe = Probe.fit([example for own, example in examples if own != fold], WRONG_WORDS_RIDGE)
        stage.measure(replace(reader, wrong_words=probe), [s.inquiry for s in samples if s.fold == fold])
    return Probe.fit([example for _, example in examples], WRONG_WORDS_RIDGE)


def write(reader, stages):
    parts = {"model": json.dumps(reader.model.name), "stages": json.dumps(stages, indent=1)}
    for name, probe in (("claims", reader.claims), ("wrong_words", reader.wrong_words)):
        parts[name] = json.dumps(
            {"bias": round(probe.bias, 5), "weights": [round(w, 5) for w in probe.weights]}
        )
    Path(str(risk.FILE)).write_text("{\n" + ",\n".join(f'"{k}": {v}' for k, v in parts.items()) + "\n}\n")


def report_calibration(samples):
    print("\nScore       Statements  Mean score  Share supported")
    for low, high in ((0, 0.3), (0.3, 0.5), (0.5, 0.7), (0.7, 0.9), (0.9, 1.01)):
        band = [sample for sample in samples if low <= 1 - sample.inquiry.risk < high]
        total = sum(sample.weight for sample in band) or 1
        score = sum(sample.weight * (1 - sample.inquiry.risk) for sample in band) / total
        supported = sum(sample.weight for sample in band if not sample.is_wrong) / total
        print(f"{low:.1f} to {min(high, 1):.1f}  {len(band):10}  {score:10.2f}  {supported:15.2f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="+")
    parser.add_argument("--write", action="store_true")
    parser.add_argument("--cache", default="build/fitting", help="for the model's outputs")
    options = parser.parse_args()

    model = CachedModel(DEFAULT_MODEL, options.cache)
    reader = Reader(model, Probe.fit(written_examples(model)))
    sets = list(map(load, options.sets))
    asked = {id(reply): inquiries(reply.case) if reply.case else [] for each in sets for reply in each}
    domains = sorted({reply.domain for replies in sets for reply in replies})
    folds = {domain: index % FOLDS for index, domain in enumerate(domains)}
    samples = [sample for replies in sets for sample in samples_of(replies, asked, folds)]
    every = [reply for replies in sets for reply in replies]
    pending = [*samples, *turned_around(samples, every, asked), *short_additions(every, folds)]
    stages = {}
    for stage in STAGES:
        pending = [sample for sample in pending if stage.is_worth_it(sample.inquiry)]
        print(f"Stage {stage.name}: {len(pending):,} statements", " " * 20, flush=True)
        if stage is STAGES[-1]:
            reader = replace(reader, wrong_words=fit_wrong_words(stage, reader, pending))
        else:
            stage.measure(reader, [sample.inquiry for sample in pending])
        stages[stage.name] = fit_stage(pending)

    if options.write:
        write(reader, stages)
    for min_score in (0.3, STANDS, 0.6, 0.7):
        print(f"\nAt a minimum score of {min_score}")
        report(
            (
                reply,
                Bar(min_score).weigh(reply.result.row, judgement(asked[id(reply)]))
                if reply.case
                else reply.result,
            )
            for replies in sets
            for reply in replies
        )
    report_calibration(samples)
    return sets, asked, samples


if __name__ == "__main__":
    main()
