"""What every type of value can do."""

from collections.abc import Sequence
from typing import Any, ClassVar, NamedTuple


class Value:
    """The same types hold what a reply states and what a source holds. `held` is always the source's."""

    __slots__ = ()

    family: ClassVar[str]
    """Only values of one family are compared."""
    is_identifier: ClassVar[bool] = False
    """A model can neither know it nor work it out."""
    is_quality: ClassVar[bool] = False
    """It is said in everyday words, such as "parking" or "shipped"."""

    @property
    def kind(self) -> str:
        """The kind of a finding about it."""
        return self.family

    def agrees(self, held: Any) -> bool:
        raise NotImplementedError

    def rivals(self, held: Any) -> bool:
        """Whether it could be an account of the same field: two distances, but not a distance and a price."""
        return True

    def resembles(self, held: Any) -> bool:
        """Whether it looks like a slip for the held value."""
        return False

    def may_be(self, held: Any) -> bool:
        """Whether it would agree under a reading that the source leaves open, such as another time zone."""
        return False


class Mention(NamedTuple):
    start: int
    end: int
    value: Value


Mentions = Sequence[Mention]
