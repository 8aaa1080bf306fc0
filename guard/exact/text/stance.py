"""Whether a reply says that something is so, says that it is not, or does neither."""

import re

from factbound.guard.exact.text.reply import NAME, Reply
from factbound.guard.exact.text.wording import (
    clause_after,
    clause_before,
    has_negation,
    is_advice,
    is_hypothetical,
    is_instruction,
    is_unsure,
)
from factbound.guard.exact.text.words import GENERIC

_DENIED_AFTER = re.compile(
    r"""(?:,?\ (?:and\ |or\ )?(?!(?:it|they|you)\b)[a-z-]+){0,5}?  # the rest of a list
          \ (?: (?:is|are|was|were|has|have)
                (?:n't|\ (?:\w+ly\ )?
                    (?:not|unavailable|prohibited|disabled|excluded|extra|on\ you
                      |(?:sold|billed|paid|charged)\ separately
                      |turned\ away|(?:turned\ )?off)\b)
              | not\ (?:available|allowed|included) )
      | [a-z ]{0,15}(?::|\ -)\ (?:no\b|not\b|none|false|unavailable|❌)
      | \ (?:can't|cannot|won't)\b
      | -free""",
    re.VERBOSE,
)
_ANY_DENIAL = re.compile(
    r"no|n't|without|lack|never|neither|absence|rather|instead|unav|out of|-free|prohib|turned|"
    r"stopped|exclud|extra|separately|on you|give up|self-|off|disab|false|❌"
)
_GENERIC = re.compile(
    r"""\b(?: nearest|closest|local|nearby|any|another|other|than
            | (?:needs?|needing|requires?|wants?|warrants?|means?|for|to|at|in|like|you)\ (?:an?|the|your)
            | needs?|wants?|about|proof\ of|as\ for|regarding|turn\ on|enable|add|set\ up
            | to\ (?:find|rent|buy|arrange)
            | (?:avoid(?:s|ing)?|skip(?:s|ped|ping)?|(?:saves?|spares?)\ you)(?:\ an?|\ the)?
            | (?:will|to|can|ll)\ be|being|when|until|after|before|back\ in
          )\ (?:[a-z]+\ )?$""",
    re.VERBOSE,
)
_AT_A_NAME = re.compile(r"(?: [a-z]+)? (?:at|of|in) (?:the )?[A-Z0-9]| there\b")
_RECOMMENDED = re.compile(
    r"""\ (?: (?:is|are|would\ be)
             \ (?:(?:the|a|your)\ (?:right|good|best|better|safest)|best|better|safer|what)
           | would\ (?:mean|need|have) | can\ be\ added
           | can\ (?!be\b)[a-z]+ | visit | trip | situation | matter )\b""",
    re.VERBOSE,
)
_OUT_OF_SCOPE = re.compile(r"\b(?:for|to|at|in|from) the (?:[a-z]+ )?$|, an? $")
_DENIES_A_BOTHER = re.compile(
    r"(?:\bno|\bnot|n't|\bwithout)(?: [a-z]+){0,2} "
    r"(?:trouble|problems?|issues?|difficulty|worry|charge|cost|fee)\b"
)
_HAS_ITS_OWN_VERB = re.compile(r" (?:is|are) (?!not\b)")
_CONDITION = re.compile(r"\W*(?:if|should|in case|when)\b.*, the $")
_SOME_OTHERS = re.compile(r"\W*(?:some|many|most) (?!of )")
_ITS_PURPOSE = re.compile(r" (?:is|are) (?:only |meant |best )?for\b")
_PLACES = GENERIC | {"er"}
_ELSEWHERE = re.compile(
    r"(?: [a-z]+){0,6} (?:elsewhere|somewhere else|off-site|instead(?! of))\b"
    r"|.{0,50}(?:\bhas|\bis|'s) none\b"
)
_HAVING = re.compile(
    r"\b(?:ha[sv]e?|offers?|provides?|accepts?|takes?|allows?|includes?|supports?|gives? you)\b"
    r"|\b(?:its|their)\b|'s $"
)
_IS = re.compile(r"(?:\b(?:is|are)|'s|'re) (?:(?:also|still|an?|in the) ){0,2}$")
_ON_OFFER = re.compile(r" (?:is|are) (?:also )?(?:available|allowed|included|accepted|welcome|offered)")
_OWNED = re.compile(r"(?:\btheir|\bits|'s) (?!an? )(?:[a-z]+ )?$")
_MAY = re.compile(r"\W*you can (?:(?:still|also|always) )?")
_AT_WILL = re.compile(
    r"(?: [a-z]+){0,3} if you(?:'d)? (?:want|like|wish|need|prefer|(?:don't|can't) (?!have|owe))"
)


def may_deny(reply: Reply, start: int) -> bool:
    """A quick test that spares most sentences the full reading."""
    return _ANY_DENIAL.search(reply.lower, *reply.sentence(start)) is not None


def stance(reply: Reply, start: int, end: int) -> bool | None:
    """None when the words are a question, a doubt, or general advice such as "go to the nearest ER"."""
    if _is_offered(reply, start, end):
        return True
    if is_unsure(reply, start, end) or _is_general(reply, start, end):
        return None
    before = clause_before(reply, start)
    if has_negation(before) and _is_out_of_scope(reply, before, end):
        return None  # "no referral is needed for the ER" denies something else
    is_denied = has_negation(before) or before.endswith(("out of ", "stopped ", "❌ ", "self-"))
    return not (is_denied or _DENIED_AFTER.match(clause_after(reply, end) or reply.after(end)))


def _is_offered(reply: Reply, start: int, end: int) -> bool:
    """In "you can cancel if you want", the doubt is about the user and not about what is allowed."""
    return bool(_AT_WILL.match(reply.lower, end) and _MAY.fullmatch(clause_before(reply, start)))


def _is_out_of_scope(reply: Reply, before: str, end: int) -> bool:
    if before.endswith(" and ") and _HAS_ITS_OWN_VERB.match(reply.lower, end):
        return True
    return bool(_OUT_OF_SCOPE.search(before) or _DENIES_A_BOTHER.search(before))


def is_attributed(reply: Reply, start: int, end: int) -> bool:
    """The words plainly say that the record has the thing."""
    return bool(
        _HAVING.search(clause_before(reply, start))
        or _AT_A_NAME.match(reply.text, end)
        or is_on_offer(reply, end)
    )


def is_on_offer(reply: Reply, end: int) -> bool:
    return _ON_OFFER.match(reply.lower, end) is not None


def is_predicate(reply: Reply, start: int) -> bool:
    """The words say what something is: "it's a hatchback"."""
    return reply.preceded_by(_IS, start) is not None


def _is_any_such_place(reply: Reply, start: int, end: int) -> bool:
    """As in "if it gets worse, the ER is open" and "pharmacies are for small things"."""
    if not _PLACES.issuperset(reply.words_in(start, end)) or _ON_OFFER.match(reply.lower, end):
        return False
    return bool(_CONDITION.match(reply.before(start)) or _ITS_PURPOSE.match(reply.lower, end))


def _is_general(reply: Reply, start: int, end: int) -> bool:
    before = clause_before(reply, start)
    if _AT_A_NAME.match(reply.text, end) or _OWNED.search(before) or reply.read[start - 2] == NAME:
        return has_negation(before) and is_instruction(reply, start)
    if _RECOMMENDED.match(reply.lower, end) or before.strip() == "for" or _SOME_OTHERS.match(before):
        return True
    if _is_any_such_place(reply, start, end):
        return True
    if _ELSEWHERE.match(reply.after(end)) and not is_attributed(reply, start, end):
        return True
    if reply.previous_word(start) in ("a", "an") and is_advice(reply, start, end):
        return True
    return bool(_GENERIC.search(before)) or is_instruction(reply, start) or is_hypothetical(reply, start)
