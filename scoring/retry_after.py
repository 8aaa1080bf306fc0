"""The Retry-After headers, which hosted judges and replay's targets both send."""

import time
from email.utils import mktime_tz, parsedate_tz

import httpx


def retry_after(response: httpx.Response) -> float | None:
    """The seconds that the server asks us to wait, whether it gave a number or a date."""
    if _is_number(milliseconds := response.headers.get("retry-after-ms", "")):
        return float(milliseconds) / 1000
    if _is_number(value := response.headers.get("Retry-After", "")):
        return float(value)
    date = parsedate_tz(value)
    return max(0.0, mktime_tz(date) - time.time()) if date else None


def _is_number(text: str) -> bool:
    return text.replace(".", "", 1).isdecimal()
