"""Links and e-mail addresses."""

import re
from collections.abc import Iterator

from factbound.guard.exact import lexicon
from factbound.guard.exact.facts.evidence import Evidence
from factbound.guard.exact.facts.fields import Field
from factbound.guard.exact.text.reply import Reply
from factbound.guard.exact.text.wording import is_excused
from factbound.guard.verdict import Finding

_PUBLIC = lexicon.word_set(lexicon.load("names")["public_sites"])
_HINT = re.compile(r"\.[a-z]{2}")
_HOST = r"(?:[a-z0-9-]{1,63}\.){1,6}"
_REST = r"(?:[/?\#][!#-'*-;=?-Z\\^-z~]{0,2000})?(?<![.,;:!?'])"
_LINK = re.compile(
    rf"""(?<![a-z0-9_.@+-])
      (?: (?P<email>[a-z0-9_.+-]{{1,64}}@{_HOST}[a-z]{{2,24}})
        | (?:https?://|www\.){_HOST}[a-z0-9]{{1,24}}(?::\d{{1,5}})?{_REST}
        | {_HOST}(?:com|org|net|gov|edu|info|io|app|dev|ai|co|ca|uk|au|nz|de|fr|eu|example)\b{_REST}
      )""",
    re.VERBOSE,
)
_PREFIX = re.compile(r"^(?:https?://)?(?:www\.)?")


def find(reply: Reply, evidence: Evidence) -> Iterator[Finding]:
    if not _HINT.search(reply.text):
        return
    for match in _LINK.finditer(reply.lower):
        start, end = match.span()
        if reply.read[start]:
            continue
        reply.take(start, end)
        link, known = _normal(match[0]), evidence.about(start, end, _links)
        if link in _PUBLIC or any(link in links for links in known):
            continue
        is_email = bool(match["email"])
        alike = (shown for links in known for other, shown in links.items() if ("@" in other) == is_email)
        expected = next(alike, None)
        echoed = link in evidence.user.index(_links)
        # An e-mail address that the user gave is their own, whatever address the record has.
        if not is_excused(reply, start, end, echoed=echoed, contradicted=bool(expected) and not is_email):
            yield reply.finding("email" if is_email else "link", start, end, expected)


def _normal(link: str) -> str:
    return _PREFIX.sub("", link).replace("_", "").rstrip("/")


def _links(fields: list[Field]) -> dict[str, str]:
    """Each link, and the shorter links that lead towards it: its site, or its page without the query."""
    links: dict[str, str] = {}
    for field in fields:
        if _HINT.search(field.text):
            for match in _LINK.finditer(field.text):
                link = _normal(match[0])
                for form in (link, re.split("[?#]", link)[0].rstrip("/"), re.split("[/?#]", link)[0]):
                    links.setdefault(form, match[0] if field.is_prose else field.shown)
    return links
