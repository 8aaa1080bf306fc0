"""Lists and records in a cell: as JSON, or as Python, pandas and NumPy print them."""

import ast
import re
import warnings
from typing import Any

import orjson

from factbound.guard.serialising import dumps

# A passage may open with a citation such as "[1]".
_OPENS_LIST = re.compile(r"""\[\s*(?:["'\]]|\{\s*["'])""")
_OPENS_RECORDS = re.compile(r"""\[?\s*\{\s*["']""")
_STRING = r"""(?:'[^'\\]*+(?:\\.[^'\\]*+)*+'|"[^"\\]*+(?:\\.[^"\\]*+)*+")"""
_STRINGS = re.compile(rf"\[(?:\s*{_STRING}\s*,?)*+\s*\]", re.DOTALL)
_LONGEST_LITERAL = 1 << 20  # Python's parser takes a hundred times its input.


def is_list(text: str) -> bool:
    return _OPENS_LIST.match(text) is not None


def is_records(text: str) -> bool:
    return _OPENS_RECORDS.match(text) is not None


def parse_cell(name: str, text: str) -> Any:
    """Raises ValueError. Nothing in the cell is ever run."""
    try:
        return orjson.loads(text)
    except orjson.JSONDecodeError as error:
        cause = error.msg
    try:
        if _STRINGS.fullmatch(text):
            # NumPy leaves the commas out, and Python would then glue the passages together.
            value = [_literal(item.replace("\n", "\\n")) for item in re.findall(_STRING, text, re.DOTALL)]
        else:
            value = _literal(text)
        if isinstance(value, list | dict):
            return orjson.loads(dumps(value))
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        pass
    hint = "Plain text belongs in a context column." if name in ("facts", "others") else "Is it cut short?"
    raise ValueError(f"the {name} cell is not valid JSON ({cause}), nor a list as Python prints it. {hint}")


def _literal(text: str) -> Any:
    if len(text) > _LONGEST_LITERAL:
        raise ValueError
    with warnings.catch_warnings(action="ignore"):
        return ast.literal_eval(text)
