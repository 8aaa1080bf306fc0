"""Names that the facts hold as codes in capitals, such as UPS and YYZ."""

import re

from factbound.guard.exact import lexicon
from factbound.guard.exact.facts.evidence import Evidence
from factbound.guard.exact.facts.fields import FEW, Field
from factbound.guard.exact.kinds.names.runs import Run
from factbound.guard.exact.kinds.names.support import REGIONS, Vocabulary
from factbound.guard.exact.text.reply import Reply
from factbound.guard.exact.text.words import ACRONYMS, UNTELLING, canonical, canonical_set

_KEYS = lexicon.load("keys")
_PLACE_KEYS = canonical_set(" ".join((_KEYS["origins"], _KEYS["destinations"], _KEYS["places"])))
_CARRIER_KEYS = canonical_set(_KEYS["carriers"])
_GLOSSED_CODE = re.compile(r" (?:\((?P<place>[A-Z]{2,4})\)|(?:flight )?(?P<carrier>[A-Z][A-Z\d]) ?\d)")
_REGION_CODE = re.compile(r", [A-Z]{2}(?:$|,| [A-Z]?\d)")
_ON_A_ROUTE = re.compile(r"\b(?:from|to|in|at|via|into|through|leaves|departs|for) $|[→-] ?$")


class Capitals:
    """The values in capitals, and whether the facts also spell out what such codes stand for."""

    def __init__(self, fields: list[Field]) -> None:
        values = [field for field in fields if field.text.replace(" ", "").isalpha() and not field.is_prose]
        codes = [field for field in values if field.value.isupper() and field.text not in ACRONYMS]
        spelled = [field for field in values if not field.value.isupper()]
        self.codes = list(dict.fromkeys(field.text for field in codes))[:FEW]
        self.initials = {
            "".join(word[0] for word in field.words if word not in UNTELLING) for field in values
        }
        self.has_place_codes = _any_key(codes, _PLACE_KEYS)
        self.names_places = _any_key(spelled, _PLACE_KEYS)
        self.names_carriers = _any_key(spelled, _CARRIER_KEYS)


def _any_key(fields: list[Field], words: frozenset[str]) -> bool:
    return any(not words.isdisjoint(field.key.words) for field in fields)


def has_rival_code(reply: Reply, evidence: Evidence, start: int, written: str) -> bool:
    """Capitals are a name only where the facts have such a code that the reply leaves unsaid: DHL for UPS."""
    known = evidence.everything.index(Capitals)
    if written.lower() in known.initials:
        return False
    if written.lower() in REGIONS and reply.lower.endswith(", ", 0, start):
        holders = evidence.everything.index(Vocabulary).holding(
            (canonical(reply.previous_word(start) or "?"),)
        )
        if any(field.key.type == "address" and _REGION_CODE.search(field.shown) for field in holders):
            return True
    return any(len(code) == len(written) and code not in reply.vocabulary for code in known.codes)


def is_gloss(reply: Reply, evidence: Evidence, run: Run) -> bool:
    """A name for a code that the facts leave unexplained: "Toronto (YYZ)", "Air Canada flight AC123"."""
    known = evidence.everything.index(Capitals)
    match = _GLOSSED_CODE.match(reply.text, run.end)
    code = (match["place"] or match["carrier"]).lower() if match else ""
    if match and code in evidence.everything.index(Vocabulary).holders:
        if match["place"]:
            return not known.names_places
        return not known.names_carriers and code[0] == reply.lower[run.start]
    is_on_route = reply.preceded_by(_ON_A_ROUTE, run.start) is not None
    return is_on_route and known.has_place_codes and not known.names_places
