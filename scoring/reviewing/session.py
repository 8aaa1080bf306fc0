"""Going through the statements on a terminal, one key for each."""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import typer
from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from factbound.guard.errors import ConfigError
from factbound.guard.exact import Settings
from factbound.guard.reviews import Decision
from factbound.guard.reviews.subjects import question_of
from factbound.scoring.reports.evidence import nearest, sources_of
from factbound.scoring.reports.summary import plural
from factbound.scoring.reports.terminal import clip, excerpt, explained, safe
from factbound.scoring.reviewing.concerns import Concern, grouped, rows_in
from factbound.scoring.reviewing.cures import Cure, cure_for, is_raised
from factbound.scoring.reviewing.reviews_file import ReviewsFile

_FACTS_SHOWN = 12
_PASSAGES_SHOWN = 3
_PASSAGE_LENGTH = 400
_WORDINGS_SHOWN = 3
_LEFT_SHOWN = 10
_SIDE_BY_SIDE = 110


class ReviewSession:
    def __init__(
        self, concerns: Sequence[Concern], reviews_file: ReviewsFile, config: Path, settings: Settings
    ) -> None:
        self._concerns = concerns
        self._reviews_file = reviews_file
        self._config = config
        self._settings = settings
        self._console = Console(highlight=False, markup=False, emoji=False)
        self._cured: set[int] = set()
        self._groups = grouped(self.undecided(concerns))
        self._made: list[tuple[int, Decision]] = []
        self._place = 0
        self._example = 0
        self._note: str | None = None

    def undecided(self, concerns: Sequence[Concern]) -> list[Concern]:
        reviews = self._reviews_file.reviews
        return [each for each in concerns if not each.settled_by(reviews) and id(each) not in self._cured]

    def run(self) -> None:
        try:
            while self._place < len(self._groups):
                if not (group := self.undecided(self._groups[self._place])):
                    self._move_to(self._place + 1)
                elif not self._ask(group):
                    break
        except (KeyboardInterrupt, EOFError):
            self._console.print()

    def record(self, decisions: Sequence[Decision]) -> None:
        for saved in self._reviews_file.record(decisions):
            self._print(described(saved))

    def advise(self, accepted: Sequence[Concern]) -> None:
        """After decisions that were made without asking, say where more could be done at one stroke."""
        cures = (cure_for(concern, self._settings) for concern in accepted)
        for cure in {cure.line: cure for cure in cures if cure}.values():
            self._print(offer(cure, self._config))
        topics = {concern.topic for concern in accepted}
        if rows := rows_in(each for each in self.undecided(self._concerns) if each.topic in topics):
            self._print(
                Text(f"The same is said of other records in {plural(rows, 'row')}: see --everywhere.")
            )

    def conclude(self, saved: int) -> None:
        left = grouped(self.undecided(self._concerns))
        self._console.print()
        if left:
            self._print(Text(f"Left to review: {plural(len(left), 'statement')}.", "bold"))
        elif self._concerns or not saved:
            self._print(Text("Nothing is left to review.", "bold"))
        for group in left[:_LEFT_SHOWN]:
            first = group[0]
            line = f"  {plural(rows_in(group), 'row')}, such as {first.result.row.id}: "
            self._print(Text.assemble((safe(line), "dim"), safe(f'"{clip(first.decision.statement, 120)}"')))
        if saved:
            file = self._reviews_file.path
            self._print(
                Text(f"Saved {plural(saved, 'decision')} in {file}. Commit it, and run the gate again.")
            )

    def _move_to(self, place: int) -> None:
        self._place, self._example, self._note = place, 0, None

    def _ask(self, group: list[Concern]) -> bool:
        """Whether to go on."""
        concern = group[self._example % len(group)]
        cure = cure_for(concern, self._settings)
        self._show(group, concern, cure)
        keys = {
            "f": f"fine {scope_of(concern.decision)}",
            "e": concern.everywhere and "fine everywhere",
            "w": "really wrong",
            "c": cure and "add the setting",
            "x": len(group) > 1 and "next example",
            "n": "note",
            "s": "skip",
            "u": self._made and "undo",
            "q": "quit",
        }
        offered = {key: str(meaning) for key, meaning in keys.items() if meaning}
        self._print(
            Text("   ").join(Text.assemble((f"[{k}]", "bold"), f" {safe(v)}") for k, v in offered.items())
        )
        while (key := _read_key()) not in offered:
            pass
        self._act(key, concern, cure)
        return key != "q"

    def _act(self, key: str, concern: Concern, cure: Cure | None) -> None:
        match key:
            case "f":
                self._decide(concern.decision)
            case "e" if concern.everywhere:
                self._decide(concern.everywhere)
            case "w":
                self._decide(replace(concern.decision, decision="wrong"))
            case "c" if cure:
                self._apply(cure)
            case "x":
                self._example += 1
            case "n":
                self._note = input("A note for the next decision: ")
            case "s":
                self._move_to(self._place + 1)
            case "u":
                place, decision = self._made.pop()
                self._reviews_file.forget([decision.id])
                self._move_to(place)

    def _decide(self, decision: Decision) -> None:
        [saved] = self._reviews_file.record([replace(decision, note=self._note)])
        self._made.append((self._place, saved))
        self._print(described(saved))
        self._move_to(self._place)

    def _apply(self, cure: Cure) -> None:
        try:
            cure.write(self._config)
        except ConfigError as error:
            return self._print(Text(safe(str(error)), "yellow"))
        before, self._settings = self._settings, cure.applied(self._settings)
        cured = [
            each
            for group in self._groups
            for each in self.undecided(group)
            if not each.fault.judged and not is_raised(each, self._settings) and is_raised(each, before)
        ]
        self._cured.update(map(id, cured))
        return self._print(
            Text(f"Added to {self._config}. It mends {plural(rows_in(cured), 'row')}.", "green")
        )

    def _show(self, group: list[Concern], concern: Concern, cure: Cure | None) -> None:
        records = len({each.decision.id for each in group})
        about = f", about {plural(records, 'record')}" if records > 1 else ""
        what = "a doubt" if concern.fault.doubted else "a failure"
        title = f"{self._place + 1} of {len(self._groups)}: {what} in {plural(rows_in(group), 'row')}{about}"
        self._console.print()
        self._console.rule(Text(title, "bold"), align="left", style="dim")
        said, given = _said(group, concern), _given(concern)
        if self._console.width < _SIDE_BY_SIDE:
            self._console.print(said, Text(), given)
        else:
            sides = Table.grid(padding=(0, 4), expand=True)
            sides.add_column(ratio=3)
            sides.add_column(ratio=2)
            sides.add_row(said, given)
            self._console.print(sides)
        self._console.print()
        if cure:
            self._print(offer(cure, self._config))

    def _print(self, text: Text) -> None:
        self._console.print(text, soft_wrap=True)


def scope_of(decision: Decision) -> str:
    if decision.record:
        return f"for {clip(decision.record, 50)}"
    return "for these facts" if decision.seal else "everywhere"


def described(decision: Decision) -> Text:
    colour = "green" if decision.decision == "fine" else "red"
    lead = f"{decision.decision.capitalize()} {scope_of(decision)}: "
    return Text.assemble((safe(lead), colour), safe(f'"{clip(decision.statement)}"'))


def offer(cure: Cure, config: Path) -> Text:
    lines = (
        f"If {cure.condition}, a setting in {config} is the better cure:",
        f"  {cure.header}",
        f"  {cure.line}",
    )
    return Text("\n".join(map(safe, lines)), "cyan")


def _read_key() -> str:
    """Keys may also be piped in."""
    if not (key := typer.getchar() if sys.stdin.isatty() else sys.stdin.read(1)):
        raise EOFError
    return key.lower()


def _pairs(pairs: Iterator[tuple[str, RenderableType]]) -> Table:
    table = Table.grid(padding=(0, 2))
    table.add_column(style="dim", overflow="fold")
    table.add_column(overflow="fold")
    for name, value in pairs:
        table.add_row(Text(safe(name)), value)
    return table


def _said(group: Sequence[Concern], concern: Concern) -> Table:
    def pairs() -> Iterator[tuple[str, RenderableType]]:
        result, fault = concern.result, concern.fault
        yield "row", Text(safe(clip(result.row.id)))
        if question := question_of(result.row):
            yield "question", Text(safe(clip(question)))
        yield "reply", excerpt(result.row.response or "", [fault])
        if fault.kind != "reply":
            yield fault.kind, explained(fault)
        if fault.judged:
            yield "reason", Text(safe(clip(result.reason, 400)))
        others = dict.fromkeys(each.decision.statement for each in group)
        del others[concern.decision.statement]
        for index, wording in enumerate(list(others)[:_WORDINGS_SHOWN]):
            yield "" if index else "also as", Text(safe(clip(wording, 120)), "dim")

    return _pairs(pairs())


def _around(passage: str, value: str | None) -> str:
    start = max(0, passage.find(value or "") - _PASSAGE_LENGTH // 2)
    return "..." * (start > 0) + clip(passage[start:], _PASSAGE_LENGTH)


def _given(concern: Concern) -> Table:
    table = Table.grid()
    table.add_column(overflow="fold")
    sources = [source for source in sources_of(concern.result.row, [concern.fault]) if source.in_front]
    for source in sources:
        table.add_row(Text(safe(source.title), "bold"))
        facts = nearest(source.facts, _FACTS_SHOWN)
        values = (Text(safe(clip(f.value, 120)) + " <" * f.marked, "bold green" * f.marked) for f in facts)
        if facts:
            table.add_row(_pairs(zip((fact.path for fact in facts), values, strict=True)))
        ranked = sorted(enumerate(source.passages), key=lambda pair: pair[0] not in source.marked_passages)
        for _, passage in ranked[:_PASSAGES_SHOWN]:
            table.add_row(Text(safe(_around(passage, concern.fault.instead))))
        if more := len(source.facts) - len(facts) + len(source.passages[_PASSAGES_SHOWN:]):
            table.add_row(Text(f"and {more:,} more", "dim"))
    if not sources:
        table.add_row(Text("The reply had no facts to go on.", "dim"))
    return table
