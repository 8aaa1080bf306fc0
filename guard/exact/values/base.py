"""What every type of value can do."""

from collections.abc import Sequence
from typing import Any, ClassVar, NamedTuple

_SORTS = {
    "number": "count",
    "quantity": "amount",
    "date": "moment",
    "time": "moment",
    "attribute": "quality",
    "category": "quality",
    "name": "name",
}


class Value:
    """The same types hold what a reply states and what a source holds. `held` is always the source's."""

    __slots__ = ()

    family: ClassVar[str]
    """Only values of one family are compared."""
    is_identifier: ClassVar[bool] = False
    """A model can neither know it nor work it out."""
    is_quality: ClassVar[bool] = False
    """It is said in everyday words, such as "parking" or "shipped"."""
    names_its_field: ClassVar[bool] = False
    """Its own words are a field's, so only the record is in question."""

    @property
    def kind(self) -> str:
        """The kind of a finding about it."""
        return self.family

    @property
    def sort(self) -> str:
        """Values of one sort are spoken of in like ways, and share weights."""
        return _SORTS.get(self.kind) or _SORTS.get(self.family, "word")

    def agrees(self, held: Any) -> bool:
        raise NotImplementedError

    def rivals(self, held: Any) -> bool:
        """Whether it could be an account of the same field: two distances, but not a distance and a price."""
        return True

    def resembles(self, held: Any) -> bool:
        """Whether it looks like a slip for the held value."""
        return False

    @property
    def form(self) -> object:
        """What a wrong value has in common with the right one, such as a unit or a length."""
        return None

    @property
    def chance(self) -> float:
        """How likely a value of its kind and size is to be this one."""
        return 0.1

    def is_exactly(self, held: Any) -> bool:
        """Whether it agrees with no rounding, hedge or shortening."""
        return True

    def is_far_from(self, held: Any) -> bool:
        return False

    def nearness(self, held: Any) -> float:
        """How much likelier than any other value it is as a wrong copy of the held one."""
        return 1.0

    def may_be(self, held: Any) -> bool:
        """Whether it would agree under a reading that the source leaves open, such as another time zone."""
        return False


class Mention(NamedTuple):
    start: int
    end: int
    value: Value


Mentions = Sequence[Mention]
