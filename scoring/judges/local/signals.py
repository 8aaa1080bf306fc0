"""What is measured of each statement, in stages from the cheapest to the dearest."""

import math
from collections.abc import Callable, Sequence, Set
from dataclasses import dataclass
from statistics import fmean

from factbound.guard.exact import lexicon
from factbound.guard.exact.text.document import Document
from factbound.guard.exact.values.codes import Placeholder
from factbound.scoring.claims.filter import Role, Topic, read
from factbound.scoring.context.relevance import Line
from factbound.scoring.judges.base import Case
from factbound.scoring.judges.local.evidence import Evidence, Reading
from factbound.scoring.judges.local.model import Inference, Pair
from factbound.scoring.judges.local.probe import Word, read_words, words_in
from factbound.scoring.judges.local.reader import Reader
from factbound.scoring.judges.local.statements import statements

_NEGATIONS = lexicon.word_set(lexicon.load("cues")["moods"]["negation"])
_PREMISE_WORDS = 60
_LONG_TEXT = 170
"""Words of prose past which replies tend to sum their sources up, and no longer to repeat them."""
_SURE = 8
"""Log odds past which the model is hardly any surer."""


@dataclass(eq=False)
class Inquiry:
    """One statement, and all that has been found out about it so far."""

    reading: Reading
    evidence: str | None
    signals: dict[str, float]
    is_unfilled: bool = False
    """It holds what is left of a template, which no facts support."""
    inference: Inference | None = None
    risk: float = 0.0
    """The chance that the facts do not support it."""

    @property
    def judged_words(self) -> list[Word]:
        """Those that the check has not confirmed, as the model holds them beside the premise."""
        words = words_in(self.reading.statement.spelled_out, self.inference.tokens) if self.inference else []
        return [word for word in words if word.concepts & self.reading.words]


@dataclass(frozen=True, slots=True)
class Stage:
    name: str
    least_risk: float
    """A statement that is safer than this so far is not worth the stage's cost."""
    measure: Callable[[Reader, Sequence[Inquiry]], None]

    def is_worth_it(self, inquiry: Inquiry) -> bool:
        return inquiry.risk >= self.least_risk or bool(inquiry.signals["doubt"])


def inquiries(case: Case) -> list[Inquiry]:
    """Each statement with the signals that need no model."""
    evidence, topic = Evidence(case), Topic.of(case.context, case.facts, case.others)
    is_long = (1 + math.tanh((evidence.prose_words - _LONG_TEXT) / 50)) / 2
    found = []
    for statement in statements(case):
        reading, span = evidence.read(statement), statement.span
        words, new, best = reading.words, reading.new_words - evidence.told, reading.best(_PREMISE_WORDS)
        numbers = {word for word in words if word.isdigit()}
        findings = [each for each in case.findings if span.start < each.end and each.start < span.end]
        doubts = [doubt for doubt in case.doubts if span.start < doubt.end and doubt.start < span.end]
        roles = {role for _, role in read(statement.spelled_out or span.text, topic)}
        signals = {
            "words": math.log1p(len(words)),
            "new_words": math.log1p(len(new)),
            "new_share": len(new) / (len(words) or 1),
            "new_asserted_words": math.log1p(len(new - statement.unasserted)),
            "users_words": len(reading.new_words & evidence.told) / (len(words) or 1),
            "asked_words": len(new & evidence.asked) / (len(words) or 1),
            "outside_best_line": 1 - _share(words, best[:1]),
            "outside_premise": 1 - _share(words, best),
            "denial_differs": _share(words, best[:1])
            * any(_denies(statement.said) != _denies(line.text) for line in best[:1]),
            "denies": _denies(statement.said),
            "stray_number": _share(numbers, best[:1]) < 1,
            "unseen_number": _share(numbers, best) < 1,
            "confirmed": bool(statement.confirmed),
            "worked_out": any(each.evidence is None for each in statement.confirmed)
            and bool(evidence.fields),
            "finding": bool(findings),
            "doubt": bool(doubts),
            "doubted_name": any(doubt.kind == "name" for doubt in doubts),
            "doubted_field": any(doubt.expected is not None for doubt in doubts),
            "states": Role.STATEMENT in roles,
            "claims_nothing": roles <= {Role.NONE},
            "leads_in": statement.said.endswith(":"),
            "prose": math.log1p(evidence.prose_words) / 5,
            "best_is_prose": any(line not in evidence.fields for line in best[:1]),
            "records": bool(evidence.fields),
            "long_passages": is_long * (not evidence.fields),
            "long_records": is_long * bool(evidence.fields),
            "conversation": bool(case.earlier),
        }
        shown = (
            best[:1] or list(reading.confirming.values())[:2] or reading.lines[: bool(statement.confirmed)]
        )
        quoted = " ".join(line.text for line in shown) or None
        is_unfilled = any(finding.kind == Placeholder.family for finding in findings)
        found.append(
            Inquiry(reading, quoted, {name: float(each) for name, each in signals.items()}, is_unfilled)
        )
    return found


def _probe_for_claims(reader: Reader, asked: Sequence[Inquiry]) -> None:
    """How much it reads like a claim, as a whole and in the words that no source holds."""
    read = read_words(reader.model, [inquiry.reading.statement.said for inquiry in asked])
    for inquiry in asked:
        said, new_words = inquiry.reading.statement.said, inquiry.reading.new_words
        words = [word for word in read[said] if not said[word.start].isdigit()]
        scores = reader.claims.scores(words)
        new = [score for word, score in zip(words, scores, strict=True) if word.concepts & new_words]
        inquiry.signals |= {
            "claim": fmean(scores or [-1]),
            "new_claim": fmean(new or [-1]),
            "strongest_new_claim": max(new, default=-1),
            "all_new_claims": math.log1p(sum(max(score + 0.5, 0) for score in new)),
        }


def _infer(reader: Reader, asked: Sequence[Inquiry]) -> None:
    pairs = [Pair(each.reading.premise(_PREMISE_WORDS), each.reading.statement.spelled_out) for each in asked]
    answers = reader.model.infer(pairs)
    for inquiry, pair in zip(asked, pairs, strict=True):
        inquiry.inference = answers[pair]
        inquiry.signals["entailed"] = math.tanh(answers[pair].entailment * reader.scale / _SURE)


def _probe_for_wrong_words(reader: Reader, asked: Sequence[Inquiry]) -> None:
    """The model's one verdict on a statement hides which words it balked at, and whether they matter."""
    for inquiry in asked:
        scores = sorted(reader.wrong_words.scores(inquiry.judged_words) if reader.wrong_words else ()) or [-1]
        inquiry.signals |= {"wrong": fmean(scores), "most_wrong": fmean(scores[-3:])}


STAGES = (
    Stage("words", 0, lambda reader, asked: None),
    Stage("claims", 0.01, _probe_for_claims),
    Stage("inference", 0.03, _infer),
    Stage("wrong words", 0, _probe_for_wrong_words),
)


def stages_of(reader: Reader) -> Sequence[Stage]:
    return STAGES if reader.wrong_words else STAGES[:-1]


def _share(words: Set[str], lines: Sequence[Line]) -> float:
    return sum(any(word in line.words for line in lines) for word in words) / len(words) if words else 1.0


def _denies(text: str) -> bool:
    return not _NEGATIONS.isdisjoint(Document(text).written)
