"""Restates records as the plain sentences that a judge reads."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from factbound.guard.errors import ConfigError, InputError
from factbound.guard.exact.facts.flattening import decoded
from factbound.guard.records import plain
from factbound.scoring.context.restating import restate, subject_names, table_of

__all__ = ["Template", "build_retrieval_context", "subject_names"]

Template = str | Callable[[Any], str | Iterable[str]]


def build_retrieval_context(facts: Any, template: Template | None = None) -> list[str]:
    """One sentence per fact, each naming its subject. Internal ids and nulls are left out.

    `facts` is a record or a list of records. `template` replaces the built-in wording. It is a function from
    one record to its sentences, or a format string with one sentence a line: `"{name} is at {address}."`.
    A line is left out for a record in which one of its fields is absent or null.
    """
    sentences: list[str] = []
    if template is None:
        table = table_of(facts)
        sentences += (line.text for root in table.roots for line in restate(root, table))
    elif isinstance(template, str):
        sentences += (line for record in _records(facts) for line in _fill(template, record))
    else:
        for written in map(template, _records(facts)):
            sentences += [written] if isinstance(written, str) else written
    return list(dict.fromkeys(sentence.strip() for sentence in sentences if sentence.strip()))


def _records(facts: Any) -> list[Any]:
    value = plain(decoded(facts))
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
