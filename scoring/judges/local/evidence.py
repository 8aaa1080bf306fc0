"""What one row's context has to say about a statement."""

from dataclasses import dataclass

from factbound.scoring.claims import sentences
from factbound.scoring.claims.words import content, plain_text
from factbound.scoring.context.relevance import Line, choose, lines_of
from factbound.scoring.judges.base import Case
from factbound.scoring.judges.local.statements import Statement

_LONGEST_FIELD = 30
_SAME_ROOT = 6
"""Words that start with so many of the same letters count as one: "compress", "compression"."""


@dataclass(frozen=True, slots=True)
class Reading:
    """A statement beside the lines that may vouch for it."""

    statement: Statement
    words: frozenset[str]
    """Its meaningful words, but for those that the check has confirmed."""
    new_words: frozenset[str]
    """Those of them that no source holds."""
    lines: list[Line]
    confirming: dict[str, Line]
    """The lines that hold its confirmed values, each with the value in the reply's own spelling too."""

    def best(self, room: int) -> list[Line]:
        """The lines that bear on its own words, best first."""
        return choose(self.words, self.lines, room)

    def premise(self, room: int) -> str:
        """An NLI model cannot tell that 3.2 km is 2 miles. The check can, so the premise says both."""
        room -= sum(line.length for line in self.confirming.values()) // 2
        wanted = {
            line.text for line in choose(frozenset(content(self.statement.spelled_out)), self.lines, room)
        }
        shown = (line for line in self.lines if line.text in wanted or line.text in self.confirming)
        return (
            " ".join(dict.fromkeys(self.confirming.get(line.text, line).text for line in shown))
            or self.lines[0].text
        )


class Evidence:
    def __init__(self, case: Case) -> None:
        self._case = case
        self._lines: list[tuple[Line, str | None]] = []
        self.fields: set[Line] = set()
        """The lines that state one field of a record. The rest are prose."""
        for item in case.context:
            is_field = item in case.fields and len(item.split()) <= _LONGEST_FIELD
            lines = (Line.of(item),) if is_field else lines_of(item) or (Line.of(item),)
            self._lines += [(line, case.fields.get(item)) for line in lines]
            self.fields.update(lines if is_field else ())
        self.prose_words = sum(line.length for line, _ in self._lines if line not in self.fields)
        said = [sentence.text for text in (*case.earlier, case.query or "") for sentence in sentences(text)]
        self.asked = frozenset(content(" ".join(text for text in said if text.endswith("?"))))
        self.told = frozenset(content(" ".join(text for text in said if not text.endswith("?"))))
        """What users tell may be repeated. What they ask about is no fact."""

    def read(self, statement: Statement) -> Reading:
        """What is said of one of `others` cannot vouch for another record."""
        named = {statement.subject, *(each.names for each in statement.confirmed)}
        is_of_others = statement.subject in self._case.fields.values()
        lines = [line for line, other in self._lines if other in named or not (other or is_of_others)]
        lines = lines or [line for line, _ in self._lines]
        confirmed = [
            each
            for each in statement.confirmed
            if self._case.fields.get(each.evidence or "") in (None, *named)
        ]
        values = [plain_text(self._case.response[each.start : each.end]) for each in confirmed]
        words = frozenset(content(statement.said)).difference(*map(content, values))
        held = {word[:_SAME_ROOT] for line in lines for word in line.words}
        new_words = frozenset(word for word in words if word[:_SAME_ROOT] not in held)
        confirming: dict[str, Line] = {}
        for value, each in zip(values, confirmed, strict=True):
            if each.evidence and len(each.evidence.split()) <= _LONGEST_FIELD:
                text = confirming[each.evidence].text if each.evidence in confirming else each.evidence
                confirming[each.evidence] = Line.of(
                    text if value.lower() in text.lower() else f"{text[:-1]} ({value})."
                )
        return Reading(statement, words, new_words, lines, confirming)
