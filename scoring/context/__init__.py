"""Restates records as the plain sentences that a judge reads."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from factbound.guard.errors import ConfigError, InputError
from factbound.guard.records import plain
from factbound.scoring.context.fields import name_of
from factbound.scoring.context.restating import UNNAMED, restate

Template = str | Callable[[Any], str | Iterable[str]]


def build_retrieval_context(facts: Any, template: Template | None = None) -> list[str]:
    """One sentence per fact, each naming its subject. Internal ids and nulls are left out.

    `facts` is a record or a list of records. `template` replaces the built-in wording. It is a function from
    one record to its sentences, or a format string with one sentence a line: `"{name} is at {address}."`.
    A line is left out for a record in which one of its fields is absent or null.
    """
    records = _records(facts)
    sentences: list[str] = []
    for number, record in enumerate(records, 1):
        if template is None:
            sentences += restate(record, f"item {number}" if len(records) > 1 else UNNAMED)
        elif isinstance(template, str):
            sentences += _fill(template, record)
        else:
            written = template(record)
            sentences += [written] if isinstance(written, str) else written
    return list(dict.fromkeys(sentence.strip() for sentence in sentences if sentence.strip()))


def subject_names(facts: Any) -> list[str]:
    """What the sentences call each record that has a name."""
    return [name for record in _records(facts) if (name := name_of(record))]


def _records(facts: Any) -> list[Any]:
    value = plain(facts)
    return [record for record in (value if isinstance(value, list) else [value]) if record is not None]


def _fill(template: str, record: Any) -> list[str]:
    fields = _without_nulls(record) if isinstance(record, Mapping) else {}
    sentences = []
    for line in filter(str.strip, template.splitlines()):
        try:
            sentences.append(line.format_map(fields))
        except LookupError:
            continue
        except (ValueError, TypeError, AttributeError) as error:
            raise ConfigError(f"the context template line {line!r} cannot be filled in: {error}") from error
    if fields and not sentences:
        raise InputError(
            f"no line of the context template fits a record whose fields are: {', '.join(fields)}. "
            "Name those fields in the template."
        )
    return sentences


def _without_nulls(record: Mapping[str, Any]) -> dict[str, Any]:
    return {
        key: _without_nulls(value) if isinstance(value, Mapping) else value
        for key, value in record.items()
        if value is not None
    }
