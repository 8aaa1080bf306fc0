"""A row as the page's script wants it: nothing but text, already cut where it is to be marked."""

import re
from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import pairwise
from typing import Any

from factbound.guard.reviews import Decision
from factbound.guard.reviews.subjects import messages_of, question_of
from factbound.guard.rows import Row
from factbound.guard.serialising import dumps
from factbound.scoring.gate.faults import Fault, doubts_of, faults_of
from factbound.scoring.gate.run import Entry, Track, kinds_of, track_of
from factbound.scoring.gate.tally import group_of
from factbound.scoring.privacy import Scrubber
from factbound.scoring.reports.evidence import Fact, Source, facts_in, nearest, sources_of, text_of
from factbound.scoring.reports.terminal import clip
from factbound.scoring.results import Outcome, Result
from factbound.scoring.reviewing.concerns import Concern, concerns_of
from factbound.scoring.reviewing.counts import change_by_review

Span = tuple[int, int, str]
"""A start, an end, and the class that the words between them get."""

_FACTS_SHOWN = 300
_MESSAGE_SHOWN = 8000
_WORDS_COMPARED = 1000
_WORD = re.compile(r"\w+(?:[-.:,'’]\w+)*")


def row_json(entry: Entry, scrubber: Scrubber) -> bytes:
    result, row = entry.result, entry.result.row
    failed, response = result.outcome is Outcome.FAIL, row.response or ""
    faults, doubts = faults_of(result), doubts_of(result)
    concerns = concerns_of(result, scrubber)
    sources = sources_of(row, [*faults, *doubts])
    # A conversation is long, and comes back with each of its turns. Only a row to be looked into has it all.
    whole = bool(faults or concerns)
    gone, added = _differences(entry.before.row.response, response) if entry.before else ([], [])
    marked = [(each.start, each.end, "doubt" if each.doubted else "fault") for each in (*faults, *doubts)]
    own = {key: value for key, value in row.extra.items() if not key.startswith("groundedness_")}
    data = {
        "id": row.id,
        "group": group_of(result),
        "change": entry.change,
        "reviewed": change_by_review(result),
        "accepted": result.review.accepted or None,
        "track": track_of(result) if failed else None,
        "kinds": kinds_of(result) if failed else sorted({doubt.kind for doubt in doubts}),
        "score": result.score,
        "relevance": result.relevance,
        "query": question_of(row),
        "reply": pieces(response, [*marked, *added]),
        "faults": list(_statements(result, [*faults, *doubts], concerns)),
        # The check's reason only repeats its findings.
        "reason": None if (faults and track_of(result) is Track.CHECK) or result.in_doubt else result.reason,
        "sources": [_source(each) for each in sources if whole or each.in_front or each.name == "others"],
        "known": any(each is not None for each in (row.facts, row.context, row.messages)),
        "conversation": _conversation(row) if whole else None,
        "fields": _table(facts_in(own | ({"conversation": row.conversation} if row.conversation else {}))),
        "before": entry.before and _before(entry.before, gone),
    }
    # An escaped "<" cannot close the script element that holds the rows.
    return dumps(_present(data)).replace(b"<", rb"\u003c")


def pieces(text: str, spans: Iterable[Span]) -> list[tuple[str, str]]:
    """Each piece with its classes. The cuts are made here since JavaScript counts an emoji as two."""
    edges: dict[int, list[tuple[str, int]]] = {0: [], len(text): []}
    for start, end, name in spans:
        edges.setdefault(start, []).append((name, 1))
        edges.setdefault(end, []).append((name, -1))
    depths: dict[str, int] = {}
    cut: list[tuple[str, str]] = []
    for start, end in pairwise(sorted(edges)):
        for name, step in edges[start]:
            depths[name] = depths.get(name, 0) + step
        # A fault stays one piece, whatever else lies on it.
        name = next((name for name in ("fault", "doubt", "differs") if depths.get(name)), "")
        joined = cut.pop()[0] if cut and cut[-1][1] == name else ""
        cut.append((joined + text[start:end], name))
    return cut


def _present(data: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in data.items() if value not in (None, [])}


def _statements(result: Result, faults: Sequence[Fault], concerns: Sequence[Concern]) -> Iterator[object]:
    asked = {concern.fault: concern for concern in concerns}
    for fault in dict.fromkeys([*faults, *asked]):
        whole = fault not in faults
        data: dict[str, Any] = {
            "kind": fault.kind,
            "said": None if whole else fault.said,
            "relation": "failed as a whole" if whole else fault.relation,
            "instead": fault.instead,
            "field": fault.field,
            "doubt": fault.doubted or None,
        }
        if concern := asked.get(fault):
            data["topic"] = concern.topic
            data["here"] = _decision(concern.decision)
            data["everywhere"] = concern.everywhere and _decision(concern.everywhere)
            data["rejected"] = not concern.ids.isdisjoint(result.review.decisions) or None
        yield _present(data)


def _decision(decision: Decision) -> dict[str, Any]:
    return {"id": decision.id, "line": decision.to_json()}


def _source(source: Source) -> dict[str, Any]:
    data = {
        "title": source.title,
        "facts": _table(source.facts),
        "passages": [(text, at in source.marked_passages) for at, text in enumerate(source.passages) if text],
        "tool": source.name if source.is_tool else None,
        "front": source.in_front,
    }
    return _present(data)


def _table(facts: Sequence[Fact]) -> list[tuple[str, str, bool]]:
    if len(facts) > _FACTS_SHOWN:
        facts = [*nearest(facts, _FACTS_SHOWN), Fact("…", "The results file has the rest.")]
    return [(fact.path, fact.value, fact.marked) for fact in facts]


def _conversation(row: Row) -> list[tuple[str, str]]:
    said = ((str(each.get("role")), text_of(each)) for each in messages_of(row))
    return [
        (role, clip(text, _MESSAGE_SHOWN)) for role, text in said if text and role in ("user", "assistant")
    ]


def _before(before: Result, gone: Sequence[Span]) -> dict[str, Any]:
    row = before.row
    if row.response:
        return {"group": group_of(before), "reply": pieces(row.response, gone)}
    why = "It is left out, because it holds personal data." if row.personal else "The baseline got no reply."
    return {"group": group_of(before), "missing": why}


def _differences(before: str | None, now: str) -> tuple[list[Span], list[Span]]:
    """The words that only the baseline's reply has, and those that only this one has."""
    if not before or before == now:
        return [], []
    old, new = (list(_WORD.finditer(text))[:_WORDS_COMPARED] for text in (before, now))
    matcher = SequenceMatcher(None, [word[0] for word in old], [word[0] for word in new])
    changes = [change[1:] for change in matcher.get_opcodes() if change[0] != "equal"]
    return (
        [
            (old[first].start(), old[last - 1].end(), "differs")
            for first, last, _, _ in changes
            if first < last
        ],
        [
            (new[first].start(), new[last - 1].end(), "differs")
            for _, _, first, last in changes
            if first < last
        ],
    )
