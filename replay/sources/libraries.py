"""What DeepEval, Ragas, Azure AI Evaluation and pandas do with rows when they save them."""

import re
from collections.abc import Iterator
from typing import Any

from factbound.guard.messages.parts import first
from factbound.replay.sources.cells import is_list, parse_cell
from factbound.replay.sources.records import Data, Record
from factbound.scoring.aliases import CONVERSATION_KEYS, names_of
from factbound.scoring.integrations.conversations import DEEPEVAL_PASSAGES, passages, tool_messages

EXPECTED_KEYS = frozenset(
    {"ground_truth", "ground_truths", "truth", "reference", "expected_output", "expectedOutput"}
    | {"expected_answer", "expected_response", "reference_answer"}
)

_ROW_KEYS = {*names_of("query"), *names_of("response"), *CONVERSATION_KEYS, "request"}
_LISTS_OF_ROWS = ("testCases", "conversationalTestCases", "goldens", "rows", "samples", "examples", "data")
# DeepEval joins passages with a bare bar. The bars of a Markdown table have spaces or dashes beside them.
_BETWEEN_PASSAGES = re.compile(r"(?<=[^\s|:-])\|(?=[^\s|:-])")
_AZURE_COLUMN = re.compile(r"(?:in|out)puts\.([^.]+)")


def rows_in(record: Record) -> Iterator[Record]:
    """The rows of a test run, a results file or a table saved by column. Any other record is one row."""
    rows = (
        None
        if record.from_sheet or record.is_ours
        else _rows_under_a_key(record.data) or _by_column(record.data)
    )
    if rows is None:
        yield record
    for number, row in enumerate(rows or (), 1):
        yield Record(record.source, f"row {number}", row)


def from_azure_results(data: Data) -> Data:
    """`evaluate()` prefixes each column. What its target returned beats the input of the same name."""
    if not any(key.startswith("inputs.") for key in data):
        return data
    columns = (match for key in sorted(data) if (match := _AZURE_COLUMN.fullmatch(key)))
    return {key: value for key, value in data.items() if "." not in key} | {
        column[1]: data[column[0]] for column in columns
    }


def from_deepeval(data: Data) -> Data:
    """Its `context` is what should have been retrieved, and stands in only when nothing else is known."""
    if "input" not in data or "query" in data:
        return data
    found = [data.pop(key) for key in DEEPEVAL_PASSAGES if data.get(key) is not None]
    if found and data.get("context") is not None:
        data["expected_context"] = data["context"]
    context = found[0] if found else data.get("context")
    if isinstance(context, str) and not is_list(context) and (found or "actual_output" in data):
        context = _BETWEEN_PASSAGES.split(context)
    data["context"] = as_context(context)

    key = "toolsCalled" if "toolsCalled" in data else "tools_called"
    called = parse_cell(key, data[key]) if isinstance(data.get(key), str) else data.get(key)
    if isinstance(called, list) and (calls := tool_messages(called)) and data.get("messages") is None:
        data["messages"] = [{"role": "user", "content": data["input"]}, *calls]
        data.setdefault("actualOutput" if key == "toolsCalled" else "actual_output", None)
        del data[key]
    return data


def as_context(value: Any) -> str | list[str] | None:
    """A list that has been through a CSV file is text, even in JSON."""
    return passages(parse_cell("context", value) if isinstance(value, str) and is_list(value) else value)


def _rows_under_a_key(data: Data) -> list[Data] | None:
    if not _ROW_KEYS.isdisjoint(data) or "conversation" in data:
        return None
    run = data["testRunData"] if isinstance(data.get("testRunData"), dict) else data
    rows = [row for key in _LISTS_OF_ROWS if isinstance(run.get(key), list) for row in run[key]]
    return rows if rows and all(isinstance(row, dict) for row in rows) else None


def _by_column(data: Data) -> list[Data] | None:
    """`{"question": ["a", "b"], ...}`, or with an index for a key, as `DataFrame.to_json` writes it."""
    questions = first(data, *names_of("query"))
    if not isinstance(questions, list | dict) or not questions:
        return None
    index: Any = questions.keys() if isinstance(questions, dict) else range(len(questions))
    if not all(isinstance(questions[at], str) and str(at).isdigit() for at in index):
        return None
    for column in data.values():
        if type(column) is not type(questions) or len(column) != len(index):
            return None
        if isinstance(column, dict) and column.keys() != index:
            return None
    return [{name: column[at] for name, column in data.items()} for at in index]
