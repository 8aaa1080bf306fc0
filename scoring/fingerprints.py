"""One digest for a JSON value. Derived row ids and the audit history store it, so it must never change."""

import hashlib
from typing import Any

import orjson


def fingerprint(value: Any) -> str:
    return hashlib.sha256(orjson.dumps(value, option=orjson.OPT_SORT_KEYS)).hexdigest()
