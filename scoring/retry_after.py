"""The Retry-After header, which hosted judges and replay's targets both send."""

import time
from email.utils import mktime_tz, parsedate_tz

import httpx


def retry_after(response: httpx.Response) -> float | None:
    """The seconds that the server asks us to wait, whether it gave a number or a date."""
    value = response.headers.get("Retry-After", "")
    if value.replace(".", "", 1).isdecimal():
        return float(value)
    date = parsedate_tz(value)
    return max(0.0, mktime_tz(date) - time.time()) if date else None
