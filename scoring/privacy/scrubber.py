"""A row with its personal data replaced by placeholders."""

import hashlib
import re
import secrets
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import accumulate

from factbound.guard.rows import Row
from factbound.guard.verdict import Finding, Verdict
from factbound.scoring.privacy import names as recogniser
from factbound.scoring.privacy.keys import Path, parse_fields
from factbound.scoring.privacy.mentions import find_mentions
from factbound.scoring.privacy.mentions.base import Personal
from factbound.scoring.privacy.survey import Edit, Survey
from factbound.scoring.privacy.visiting import rewrite

_RESPONSE, _EXPECTED = ("response",), ("verdict",)
_FIELD_KEY = re.compile(r"(?:^|\.)([^.\[]+)")
_MAYBE_PERSONAL_ID = re.compile(r"@|%40|(?:\d\W{0,2}){7}")


class Scrubber:
    """Removes personal data from rows. docs/privacy.md says what goes and what stays.

    `fields` are more keys or dotted paths to remove. `names` switches on the recogniser of people's
    names: True for the default model, or the name or folder of another.
    """

    def __init__(self, fields: Iterable[str] = (), names: bool | str = False) -> None:
        self._fields = parse_fields(fields)
        self._model = recogniser.DEFAULT_MODEL if names is True else names or None
        self._salt = secrets.token_bytes(16)
        if self._model:
            recogniser.load(self._model)

    def scrub(self, row: Row, earlier_queries: Iterable[str] = ()) -> Row:
        """One value gets one placeholder throughout the row, so a judge can still compare its parts.

        `earlier_queries` are what the user said before in the conversation, which the reply may repeat.
        """
        survey = Survey(self._fields)
        parts = rewrite(row, survey.read)
        for query in earlier_queries:
            survey.read(query, ("query",))
        findings = (*row.verdict.findings, *row.verdict.doubts) if row.verdict is not None else ()
        for finding in findings:
            survey.read(finding.expected or "", _place_of(finding))
            survey.read(finding.field or "", _EXPECTED)
        survey.decide(findings, self._names(survey))

        def clean(text: str, path: Path) -> str:
            return _apply(text, survey.edits(text, path))

        parts = rewrite(row, clean) if survey.found_any else parts
        return replace(
            row,
            **parts,
            personal=False,
            # An id must pair with the baseline's, so only the conversation's digest can be salted.
            id=_digest(row.id, salt=b"") if _is_personal(row.id) else row.id,
            conversation=row.conversation and self._conversation(row.conversation),
            verdict=_moved(row.verdict, row.response or "", survey) if row.verdict is not None else None,
        )

    def _conversation(self, name: str) -> str:
        return _digest(name, self._salt) if "conversation" in self._fields or _is_personal(name) else name

    def _names(self, survey: Survey) -> list[str]:
        if self._model is None:
            return []
        return [name for text in survey.prose() for name in recogniser.names_in(text, self._model)]


def _apply(text: str, edits: Sequence[Edit]) -> str:
    pieces, position = [], 0
    for edit in edits:
        pieces += [text[position : edit.start], edit.placeholder]
        position = edit.end
    return "".join([*pieces, text[position:]])


def _moved(verdict: Verdict, response: str, survey: Survey) -> Verdict:
    """Findings and doubts at their places in the scrubbed reply. One that touches a placeholder covers it."""
    if not (verdict.findings or verdict.doubts):
        return verdict
    edits = survey.edits(response, _RESPONSE)
    scrubbed = _apply(response, edits)
    starts, ends = [edit.start for edit in edits], [edit.end for edit in edits]
    shifts = [0, *accumulate(len(edit.placeholder) - (edit.end - edit.start) for edit in edits)]

    def move(finding: Finding) -> Finding:
        first, last = bisect_right(ends, finding.start), bisect_left(starts, finding.end)
        start = min([finding.start, *starts[first : first + 1]]) + shifts[first]
        end = max([finding.end, *ends[max(0, last - 1) : last]]) + shifts[last]
        expected, field = (
            text and _apply(text, survey.edits(text, path))
            for text, path in ((finding.expected, _place_of(finding)), (finding.field, _EXPECTED))
        )
        return replace(
            finding, start=start, end=end, text=scrubbed[start:end], expected=expected, field=field
        )

    return replace(
        verdict, findings=tuple(map(move, verdict.findings)), doubts=tuple(map(move, verdict.doubts))
    )


def _place_of(finding: Finding) -> Path:
    """`expected` is reworded, as "$90,000" for 90000, so only its key may show it to be personal."""
    return (*_EXPECTED, *_FIELD_KEY.findall(finding.field or ""))


def _is_personal(identifier: str) -> bool:
    """Decided on the identifier alone, so that every turn of a conversation agrees."""
    mentions = find_mentions(identifier) if _MAYBE_PERSONAL_ID.search(identifier) else []
    return any(m.personal is Personal.ALWAYS or (m.kind == "PHONE" and len(m.value) >= 9) for m in mentions)


def _digest(identifier: str, salt: bytes) -> str:
    """Identifiers link rows, which a placeholder of one row's own could not do."""
    return "id-" + hashlib.blake2b(identifier.encode(errors="replace"), key=salt, digest_size=10).hexdigest()
