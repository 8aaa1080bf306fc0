"""How a reply means a statement: as a fact, a denial, a doubt, advice, or an echo of the user."""

import re

from factbound.guard.exact import lexicon
from factbound.guard.exact.lexicon import any_of
from factbound.guard.exact.text.reply import Reply
from factbound.guard.exact.text.words import Words

_LISTS = lexicon.load("wording")


def _holding(name: str) -> re.Pattern[str]:
    return re.compile(rf"\b{any_of(_LISTS[name])}(?![a-z']|-(?:in|out|up)s?\b)")


_GENERAL, _HYPOTHETICAL, _UNSURE, _ABOUT_USER, _AGREEMENT = map(
    _holding, ("general", "hypothetical", "unsure", "about_user", "agreement")
)
NOUNS_AFTER = re.compile(rf"(?:[ -](?!{any_of(_LISTS['function_words'])}\b)[a-z]+){{1,2}}")
_FOREIGN = lexicon.word_set(_LISTS["foreign"])
_ENGLISH = frozenset(("the", "is", "and", "you", "your", "it", "to", "at", "of", "are"))

_SUBJECT = r"(?:it|they|there|you|we|i|he|she|this|that|the|their|its|your|please)\b"
_VERB = rf"{any_of(_LISTS['verbs'])}\b"
_CLAUSE_BREAK = re.compile(
    rf"""(?=[;|,:]|\ -|\b[abhstwy]|^)          # spares trying each branch at each character
     (?: [;|] | \ -\ | (?<!not,\ )\bhowever\b
       | \b(?:but|although|though|while|whereas|so|because|yet|which|then)\b | ,\ (?:as|since)\ (?!well\ )
       | \b(?:as|since)\ (?=(?:it|they|there|you|we)\b) | ,\ (?=(?:just|simply)\ )
       | (?:,|\band\b|:)\ (?=(?:also\ )?(?:{_SUBJECT}|{_VERB}|with\b))
       | ,\ (?=[a-z]+\ (?:can|will|may)\ ) | ,\ and\ (?=(?:[a-z-]+\ ){{1,3}}(?:is|are)\ )
       | ,\ (?!or\ |and\ )(?=(?:[a-z'.]+\ ){{1,5}}(?:has|offers|accepts|takes|is)\ )
       | ,\ (?=(?:call|ring|go|head|seek)\ )
       | ^\W*no(?:\ need|\ problem|\ worries)?[,!] )
    """,
    re.VERBOSE,
)
_NEGATION = re.compile(
    rf"\b{any_of(_LISTS['negations'])}\b(?! (?:only|just|problem|worries|wait))"
    r"|n't\b(?! (?:worry|forget|hesitate|miss))"
)
_DENIAL = re.compile(
    rf"""(?=[ncriu])(?:\bnot|n't|\bnever|\bno|\bcannot|\bnor|\brather\ than|\binstead\ of|\bunable\ to)
         (?:\ {any_of(_LISTS["denial_fillers"])})* \ ["$€£\#]?$""",
    re.VERBOSE,
)
_IMPERATIVE = re.compile(
    rf"""(?:^\W*|[,;:]\ |\b(?:and|or|then|so|but)\ ) (?:(?:please|just|also|now|always)\ )*
         {any_of(_LISTS["imperatives"])}\ """,
    re.VERBOSE,
)
_PLURAL_SUBJECT = re.compile(r"\W*(?:they|we|both|(?:customers|guests|patrons|visitors|members) can)\b")
_NEW_CLAUSE = re.compile(r"\b(?:so|but|please|if)\b|[;:]| - ")
_USERS_OWN = re.compile(r"\b(?:after|before|since|given|with|within|than|ahead of|because of) your?\b")
_CONFIRMED = re.compile(
    rf"\W*{any_of(_LISTS['agreement'])}\W+you(?:'re| are) (?:[a-z]+(?:ed|ing) )?(?:in|on|at) (?:[a-z]+ )?"
)
_ACKNOWLEDGED = re.compile(
    rf"""\W*{any_of(_LISTS["agreement"])}\W+(?:i|we)(?:'ve|\ have|\ can|\ do|\ did)?
         \ (?:see|confirm|have|got|found|received?)\ (?:your|the|an?)\ +""",
    re.VERBOSE,
)
_CONFIRMING = re.compile(
    r"\W*(?:yes\W+)?(?:(?:that's|that is|you're|you are) (?:right|correct)|correct|exactly|it (?:does|is))"
    r"[,.!:-] *"
)
_YES = re.compile(r"\W*yes[,.!] *")
_TAG = re.compile(r", (?:right|correct|yes|yeah|[a-z]+n['’]t (?:it|they))\?\s*$", re.IGNORECASE)
_RESERVATION = re.compile(
    r"\b(?:but|however|though|although|than|over|under|above|below|within|short|enough)\b"
)
_TAKEN_BACK = re.compile(r"\b(?:but|however|though|although|request\w*|question)\b")
_ASSERTION = re.compile(
    r"""(?:\b(?:is|are|was|were|be|costs?|at|on|until|has|have|of)|'s|:)
        (?:\ (?:about|around|only|just|indeed|still|under|over|less\ than|more\ than))* \ [$€£\#]?$""",
    re.VERBOSE,
)


def clause_before(reply: Reply, start: int) -> str:
    if start not in reply.clauses_before:
        reply.clauses_before[start] = _CLAUSE_BREAK.split(reply.before(start))[-1]
    return reply.clauses_before[start]


def clause_start(reply: Reply, start: int) -> int:
    return start - len(clause_before(reply, start))


def clause_after(reply: Reply, end: int) -> str:
    if end not in reply.clauses_after:
        reply.clauses_after[end] = _CLAUSE_BREAK.split(reply.after(end), maxsplit=1)[0]
    return reply.clauses_after[end]


def has_negation(text: str) -> bool:
    return _NEGATION.search(text) is not None


def is_denied(reply: Reply, start: int) -> bool:
    """The value is named only to say that it is not so: "it isn't at 12 Elm St"."""
    return _DENIAL.search(reply.before(start)[-80:]) is not None


def is_instruction(reply: Reply, start: int) -> bool:
    """In "they open late and take walk-ins", what looks like an order shares the sentence's subject."""
    before = reply.before(start)
    if _PLURAL_SUBJECT.match(before) and not _NEW_CLAUSE.search(before):
        return False
    return _IMPERATIVE.search(clause_before(reply, start)) is not None


def opens_with_an_order(reply: Reply, start: int) -> bool:
    return _IMPERATIVE.match(reply.before(start)) is not None


def is_hypothetical(reply: Reply, start: int) -> bool:
    return _HYPOTHETICAL.search(clause_before(reply, start)) is not None


def clause_around(reply: Reply, start: int, end: int) -> str:
    """The clause without the statement itself."""
    return f"{clause_before(reply, start)} {clause_after(reply, end)}"


def words_around(reply: Reply, start: int, end: int) -> Words:
    """The words of `clause_around`."""
    opening, closing = clause_start(reply, start), end + len(clause_after(reply, end))
    return reply.words_in(opening, start) + reply.words_in(end, closing)


def is_question(reply: Reply, end: int) -> bool:
    return reply.after(end).rstrip().endswith("?")


def is_general_truth(reply: Reply, start: int, end: int) -> bool:
    return _GENERAL.search(clause_around(reply, start, end)) is not None


def is_advice(reply: Reply, start: int, end: int) -> bool:
    """An instruction, a supposition or a general truth, which need not come from the facts."""
    clause = clause_around(reply, start, end)
    return bool(_GENERAL.search(clause) or _HYPOTHETICAL.search(clause)) or is_instruction(reply, start)


def is_unsure(reply: Reply, start: int, end: int) -> bool:
    """A question, or an admission that the reply does not know."""
    return is_question(reply, end) or _UNSURE.search(clause_around(reply, start, end)) is not None


def opens_by_agreeing(reply: Reply) -> bool:
    return _AGREEMENT.search(reply.lower, 0, 30) is not None


def is_asserted(reply: Reply, start: int) -> bool:
    """The value completes a statement, as in "the wait is 5 minutes"."""
    if reply.previous_word(start) == "on" and reply.text[start] in "$€£":
        return False  # "the interest on $900"
    return _ASSERTION.search(clause_before(reply, start)) is not None


def is_acknowledged(reply: Reply, start: int, end: int) -> bool:
    """The reply says that the value is on record: "yes, we received your $80"."""
    return bool(_ACKNOWLEDGED.fullmatch(reply.lower, 0, start)) and not _TAKEN_BACK.search(reply.after(end))


def is_confirmed(reply: Reply, start: int, end: int) -> bool:
    """A yes may answer anything, but "that's right", or a yes to "right?", agrees with the user's words."""
    opening = _CONFIRMING.match(reply.lower) or (_TAG.search(reply.query[-40:]) and _YES.match(reply.lower))
    if not opening or reply.sentence(start)[0] > opening.end():
        return False
    before = reply.lower[opening.end() : start]
    return not (has_negation(before) or "but " in before or _RESERVATION.search(reply.after(end)))


def is_adopted(reply: Reply, start: int, end: int, *, as_subject: bool = False) -> bool:
    """The reply states a value that came from the user as its own, rather than just repeating it."""
    before = clause_before(reply, start)
    clause = f"{before.removesuffix('until ')} {clause_after(reply, end)}"
    if _CONFIRMED.fullmatch(reply.lower, 0, start) and not has_negation(clause):
        return True
    if is_confirmed(reply, start, end):
        return True
    if has_negation(clause) or _HYPOTHETICAL.search(clause) or _ABOUT_USER.search(clause):
        return False
    if before.rstrip("$€£ ").endswith(("your", "from")) or _USERS_OWN.search(before):
        return False
    return as_subject or is_asserted(reply, start) or opens_by_agreeing(reply)


def is_excused(
    reply: Reply, start: int, end: int, *, echoed: bool, contradicted: bool, as_subject: bool = False
) -> bool:
    """Whether a value that the facts lack may stand: it is denied, or the user's own and left so."""
    if is_denied(reply, start):
        return True
    return echoed and not (contradicted and is_adopted(reply, start, end, as_subject=as_subject))


def is_english(reply: Reply) -> bool:
    foreign = len(_FOREIGN & reply.vocabulary)
    if not reply.lower.isascii():
        foreign += sum(not word.isascii() for word in reply.vocabulary)
    return foreign < 2 or foreign <= len(_ENGLISH & reply.vocabulary)
