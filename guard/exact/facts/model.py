"""A fact, the record that it belongs to, and where that came from."""

from dataclasses import dataclass, field
from enum import Enum
from typing import Any, Generic, TypeVar

from factbound.guard.exact.facts.keys import Key, Path
from factbound.guard.exact.text.words import labels_of
from factbound.guard.exact.values.base import Value
from factbound.guard.exact.values.names import Name

V = TypeVar("V", bound=Value, covariant=True)


class Source(Enum):
    FACTS = "facts"
    OTHERS = "others"
    TOOL = "tool"
    PASSAGE = "context"
    SYSTEM = "system"
    USER = "user"
    ARGUMENT = "argument"


class OverLimitError(Exception):
    """The input is past a limit. The arguments are the verdict's cause and reason."""


@dataclass(slots=True, eq=False)
class Record:
    """An object at the top or in a list, or one passage. A nested object is part of its record."""

    source: Source
    order: int = 0
    """The position of its message. A later result about the same thing is the current one."""
    origin: str = ""
    """How a path to it starts: `others`, `context[2]` or a tool's name. Empty for `facts`."""
    nouns: frozenset[str] = frozenset()
    """What kind of thing it is, by the words of its list, its tool and its id's key."""
    parent: "Record | None" = None
    path: Path = ()
    index: int | None = None
    peers: object = None
    """Shared by the records of one list."""
    facts: "list[Fact]" = field(default_factory=list)
    children: "list[Record]" = field(default_factory=list)
    lineage: "tuple[Record, ...]" = ()
    """It and the records above it."""
    keys: Any = ()
    """The names of its fields."""
    call: Any = None
    """Of a tool's result, the arguments that it was called with."""
    _words: frozenset[str] | None = None
    id_fact: "Fact | None" = None
    """Its first id, which is its own. Any others refer to other things."""

    def __post_init__(self) -> None:
        self.lineage = (self, *self.parent.lineage) if self.parent else (self,)

    def child(self, path: Path, index: int, peers: object, nouns: frozenset[str]) -> "Record":
        record = Record(self.source, self.order, self.origin, nouns, self, path, index, peers)
        self.children.append(record)
        return record

    def locate(self, path: Path) -> str:
        """The path of one of its fields as a selector writes it: `items[1].price`."""
        own = self.parent.locate(self.path) if self.parent else self.origin
        own += "" if self.index is None else f"[{self.index}]"
        return ".".join(filter(None, (own, *path[len(self.path) :])))

    @property
    def words(self) -> frozenset[str]:
        """The concepts of the short texts that describe it, in a list of others like it."""
        if self._words is None:
            texts = (
                [fact.value for fact in self.facts[:60] if fact.key.type not in ("address", "link")]
                if self.parent or self.peers
                else ()
            )
            words = (
                word
                for text in texts
                if isinstance(text, Name) and len(text.words) < 9
                for word in text.words
            )
            self._words = labels_of(tuple(words)) | (
                self.parent.words if self.parent and self.parent.parent else frozenset()
            )
        return self._words

    @property
    def identity(self) -> object:
        """Equal for two results about the same thing."""
        return self.id_fact and (self.id_fact.key.written, self.id_fact.raw)

    @property
    def name(self) -> str | None:
        """What a person would call it: its name, or else its id."""
        for wanted in ("name", "id"):
            for fact in self.facts:
                if fact.key.type == wanted and len(fact.key.path) == len(self.path) + 1 and fact.raw:
                    return str(fact.raw)
        return None


@dataclass(slots=True, eq=False)
class FactOf(Generic[V]):
    """One reading of one field, or one value in a text. A field with several readings has a fact for each."""

    record: Record
    key: Key
    value: V
    raw: Any
    """As it was stored, or as the text has it."""
    labels: frozenset[str]
    """The concepts that name it: its key's, or in a text those of its clause."""
    context: frozenset[str]
    """The concepts around it: its path's, or its sentence's."""
    is_prose: bool = False
    is_primary: bool = True
    """A field's other readings can support a claim, but never stand against one."""
    _shape: object = None

    @property
    def field(self) -> object:
        """Equal for the readings of one stored value, and for the values of a list."""
        return self if self.is_prose else (self.record, self.key)

    @property
    def shape(self) -> object:
        """Equal for facts that differ only in their record and their value."""
        if self._shape is None:
            self._shape = self if self.is_prose else (self.key, self.value.form, str(self.raw).isupper())
        return self._shape

    @property
    def path(self) -> str:
        return self.record.locate(self.key.path)

    @property
    def own_path(self) -> Path:
        """Its keys within its record."""
        return self.key.path[len(self.record.path) :]

    @property
    def source(self) -> Source:
        return self.record.source


Fact = FactOf[Value]
