"""Replies that give no answer: refusals, error text and echoes. No judge reads them."""

import re
from collections.abc import Iterable
from typing import Any

from factbound.guard.rows import Row
from factbound.guard.verdict import Verdict
from factbound.scoring.claims import is_claim, sentences
from factbound.scoring.refusals import Refusals


def _pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.IGNORECASE | re.VERBOSE)


_MACHINE_ERROR = _pattern(
    r"""[\W_]{0,6} (?:
        traceback\ \(most\ recent
      | (?:[a-z_]+\.)* (?-i:[A-Z]\w+(?:Error|Exception)) \s*(?:[:(]|$)              # openai.RateLimitError:
      | (?:(?:an?|the|internal|server|fatal|unexpected|unhandled|api|llm|http|request|connection)\ ){0,3}
        (?:error|exception) (?:\ code|\ \d{3}|\ occurred|\ (?:in|while|during|from|\w+ing)\b[\w\ ]{0,60})?
        \W?\s*(?::|\]|$)                                                            # Error calling model:
      | (?:failed|unable)\ to\ (?:generate|fetch|connect|call|parse|load|get)\b[\w\ ]{0,40}:
      | (?:http\ )?[45]\d\d\W{1,3}
        (?:bad\ (?:gateway|request)|not\ found|internal\ server|service\ unavailable|too\ many|gateway\ time)
      | (?:undefined|null|\[?object\ Object)\W*$
      | !doctype\ html
    )"""
)
_ASKS_ABOUT_ERRORS = _pattern(r"error|exception|traceback|\blogs?\b|\b[45]\d\d\b.*\bmean")
_SERVICE = (
    r"(?:service|system|server|model|assistant|backend|upstream|api|lookup|search|database|connection)s?"
)
_OUTAGE = _pattern(
    rf"""\b(?:
        something\ (?:has\ |just\ )?(?:went|gone)\ wrong
      | (?:internal|unexpected|unknown|server|connection|network|technical|system)
        \ (?:error|issue|problem|difficult|glitch|failure)\w*
      | (?:error|problem)\ (?:has\ )?(?:occurred|while|processing|generating|retrieving|fetching)
      | (?:encountered|ran\ into|hit)\ an\ error
      | {_SERVICE}\ (?:\w+\ ){{0,3}}(?:unavailable|overloaded|not\ responding|failed) | timed\ out
      | trouble\ (?:connecting|processing|responding)
      | (?:unable\ to|failed\ to|could\ not|couldn['’]t)\ (?:connect\ to|generate)
      | rate\ limit\ (?:exceeded|reached) | too\ many\ requests | try\ again\ (?:later|shortly|in\ a)
    )\b"""
)
_TROUBLE = _pattern(
    r"""\b(?:
        errors? | fail(?:ed|ures?|ing)? | crash\w* | time-?outs? | timed\ out | abort\w*
      | unreachable | unavailable | unsuccessful | unauthori[sz]ed | forbidden | invalid | malformed | refused
      | denied | exceeded | exhausted | quota | overloaded | offline | outage | retry\w* | oops | glitch
      | (?:raised|threw|unhandled)\ (?:an\ )?exception
      | (?:a|some|having)\ (?:problem|trouble|difficult)\w* | (?:iteration|time|rate|token)\ limit
      | (?:not|n['’]t|unable\ to|able\ to)\ (?:be\ )?
        (?:load|reach|retriev|fetch|access|connect|contact|complet|pars|respond|look\ up)\w*
    )\b"""
)
_MORE_FOLLOWS = _pattern(r"; | \b(?:but|however|although|though|meanwhile)\b")
_MAX_NOTICE = 400
_FAILURE_KEY = _pattern(r"(?:errors?|exception|traceback)(?:_?(?:message|msg|code|type))?")
_ENVELOPE_KEY = _pattern(r"message|msg|details?|reason|code|type|ok|success|status(?:_?code)?|request_?id")
_REPEATING = _pattern(r"(?:you\ (?:said|asked|wrote)(?:\ about)?:?|\w+(?:\ \w+){0,2}:)?\s*[\"“]?")


class Declining:
    def __init__(self, phrases: Iterable[str] = ()) -> None:
        self.phrases = sorted(set(phrases))
        self._refusals = Refusals(self.phrases)

    def is_refusal(self, row: Row, verdict: Verdict, *, found_nothing: bool = False) -> bool:
        """The app's own signal, or an empty lookup, vouches for looser words of refusal."""
        response = row.response or ""
        stated = [finding.text for finding in verdict.findings if finding.start < finding.end]
        if self._refusals.matches(response, row.query):
            # The team's own wording may name its help desk.
            return all(any(text in phrase for phrase in self.phrases) for text in stated)
        vouched = bool(row.refused) or found_nothing
        return vouched and not stated and not verdict.doubts and self._refusals.declines_loosely(response)


def is_machine_error(row: Row) -> bool:
    """An exception or a status line in the place of a reply. A user may ask to be shown one."""
    return bool(_MACHINE_ERROR.match(row.response or "")) and not _ASKS_ABOUT_ERRORS.search(row.query or "")


def outage_notice(response: str) -> str | None:
    """The words that tell of an outage, if the reply claims nothing else."""
    if len(response) > _MAX_NOTICE or not (notice := _OUTAGE.search(response)):
        return None
    pieces = (piece for sentence in sentences(response) for piece in _MORE_FOLLOWS.split(sentence.text))
    return None if any(is_claim(piece) for piece in pieces if not _OUTAGE.search(piece)) else notice[0]


def words_of_trouble(response: str) -> list[str]:
    """Error text has more wordings than any list. These words only hint at it, so they fail nothing."""
    return _TROUBLE.findall(response) if len(response) <= _MAX_NOTICE / 2 else []


def reports_failure(value: Any) -> bool:
    """Whether a lookup gave an error and nothing else. A record may have an error among its fields."""
    if isinstance(value, list):
        return bool(value) and all(map(reports_failure, value))
    if isinstance(value, str):
        return len(value) <= _MAX_NOTICE and bool(_MACHINE_ERROR.match(value))
    if not isinstance(value, dict):
        return False
    given = {str(key): item for key, item in value.items() if item not in (None, "", [], {})}
    if not all(_FAILURE_KEY.fullmatch(key) or _ENVELOPE_KEY.fullmatch(key) for key in given):
        return False
    return (
        any(item and _FAILURE_KEY.fullmatch(key) for key, item in given.items())
        or given.get("status") == "error"
        or given.get("success", given.get("ok")) is False
        or any(
            isinstance(item, str) and (_OUTAGE.search(item) or reports_failure(item))
            for item in given.values()
        )
    )


def echoes_the_query(row: Row) -> bool:
    query, response = (" ".join((text or "").casefold().split()) for text in (row.query, row.response))
    before, found, after = response.partition(query) if query.count(" ") >= 2 else ("", "", "")
    return bool(found and _REPEATING.fullmatch(before) and not after.strip(' ."”'))
