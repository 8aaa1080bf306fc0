"""The turns of phrase that show what a clause is doing."""

import re

from factbound.scoring.claims.words import any_of


def _pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.VERBOSE | re.IGNORECASE)


_SOURCE = r"(?:passages?|context|text|article|documents?|sources?|information|data|records?|listing|details)"

_TITLE = r"[^\s*.!]+(?:\s[^\s*.!]+){0,3}"

OPENERS = _pattern(
    rf"""^(?: \#+\s
            | (?:based\son|according\sto|from)\s(?:\w+\s){{1,3}}?{_SOURCE}\b
                (?:\s(?:provided|given|I\shave|\d))?[,:]?\s*
            | as\san\sAI\b[^,]{{0,30}},?\s?
            | (?:I\sknow|did\syou\sknow(?:\sthat)?)\s(?=they|there|it\shas|the\s)
            | (?!(?:no(?!\sproblem\W|\sworries\W)|first|next|great|perfect|sorry)\s\w
                |while\syou|as\ssoon|so\sthat)
                {any_of("openers")}[\s,!:.]* )+"""
)

_PRONOUN = r"(?:they|it|there|their|its|you|your|I|we|he|she|that's|this\sis)\b"

STANDS_APART = _pattern(
    rf"""(?<=;)|(?<=\s-)(?!\s\d)
      | (?<=,)\s(?:so|yet|though|while|since|as|which|who|where|then|plus|even|especially|not|please)\b
      | (?<=,)\s(?:{any_of("imperatives")}\s(?:a|an|the|to|it|your|them|\d+)\b|{_PRONOUN})
      | (?<=,\s)and\s(?:[^\s,]+\s){{1,6}}{any_of("verbs")}
      | \s?(?:but|because|although|whereas|if|unless|(?:before|when|once)\syou)\b
      | \s?(?:and|or|so|since)\s(?:{_PRONOUN}|(?:also\s)?{any_of("verbs", "imperatives", "errands")})"""
)
"""Matches where the check starts a clause, if that clause may do something else than the one before it."""
COLON = _pattern(r"(?<=:)\s(?!\d|(?:yes|no|none)\W*$)")
LEADS_UP = _pattern(
    rf"(?:(?:and|but|so|or)\s)?(?:{any_of('conditions', 'purposes')}|(?:while|(?:al)?though|since|because)\b)"
)

# --- Signs that a clause claims nothing ---

CONDITION = _pattern(rf"^{any_of('conditions', 'purposes')}")
OUT_OF_ORDER = _pattern(
    r"""^(?:oops\W+)?something\s(?:went|has\sgone)\swrong | ^(?:an?\s)?(?:\w+\s)?error\s(?:has\s)?occurred
      | ^(?:our|the|this)\s(?:\w+\s)?(?:assistant|chat|chatbot|bot)\s(?:is|was)\s
          (?:\w+ly\s)?(?:unavailable|down|offline|busy|overloaded)(?:\sright\snow|\sat\sthe\smoment)?\W*$
      | ^(?:I|we)(?:'m|'re|\sam|\sare)\s(?:having|experiencing)\s(?:\w+\s){0,2}
          (?:trouble|difficult|issue|problem)"""
)
"""The app speaks of itself. "The payment service is down in Leeds" is a claim."""
CALLING = _pattern(rf"\b{any_of('helpline_cues')}")
QUESTION = _pattern(
    r"""^(?:(?:(?:which|who|where)\s(?:\w+\s){0,2})?
        (?:do|did|are|can|could|would|will|shall|should|have|may)\s(?:you|I|we)|what|how)\b"""
)
LEAD_IN = _pattern(r"^(?:here(?:'s|\sis|\sare)|below\s(?:is|are))\b | \b(?:as\sfollows|the\sfollowing):?$")
HEADING = _pattern(rf"(?:\*\*{_TITLE}\*\*:? | {_TITLE}:)$")
PERSONAL = _pattern(
    rf"""^the\s(?:assistant|AI|speaker|user)\b
      | ^I(?:'m|\sam)\s(?!an?\s(?!.*\b(?:assistant|AI|bot|chatbot|model|little|bit)\b))
      | ^I(?:'d|'ll|'ve | \s(?:\w+ly\s|just\s|also\s|do\s)?{any_of("conversing")})
      | ^you(?:'re|'ve|\sare)\b(?!\s(?:covered|booked|eligible|entitled|allowed)\b)
      | ^you\s{any_of("personal_verbs")}
      | ^it(?:'s|\sis|\scan\sbe|\smust\sbe)\s(?:\w+\s){{1,2}}(?:that\s)?(?:you|being|when)\b
      | ^it(?:'s|\sis)\s(?:\w+\s){{0,2}}{any_of("prudent")}\s(?:\w+\s)?to\s(?!{any_of("function_words")})
      | ^that(?:'s|\sis)\s(?:a\slot\sto|never\s(?:easy|nice))\b
      | ^that\smust\s(?:have\sbeen|be\s(?:an?|so|such|quite|really|very))\b"""
)
IMPERATIVE = _pattern(
    rf"""^(?:\w+ly\s | (?:for|from|in|on|with|at)\s[^,]+,\s)?
        {any_of("imperatives", "errands")}(?!\s(?:is|are|was|costs?|times?)\b)
        (?!\s(?!{any_of("function_words")})\w+\s(?:is|are)\b)"""
)
COMMAND = _pattern(
    rf"""^(?!{any_of("function_words")})[a-z]+(?<!s)(?<!ed)(?<!ing)
        \s(?:it|them|him|her|your|yourself|the|an?|some|any)\b"""
)
EXPLANATION = _pattern(r"^(?:as|so|because|since|or|which|especially)\b")
PURPOSE = _pattern(r"^so\s(?:that\s)?\w+(?:\s\w+)?\s(?:can|can't|could|doesn't|won't|knows?)\b")
SPARED = _pattern(
    r"^so\s(?:(?:there's\s|there\sis\s)?no\sneed|you\s(?:won't|don't|shouldn't)\s(?:have|need))\sto\b"
)
"""What the clause before it saves the user from doing."""
REFERRAL = _pattern(r"^and\sthey(?:'ll|\swill|\scan)\s(?=\w+\syou\b)")
"""After a helpline, "and they'll advise you" speaks of that line."""
ADVICE = _pattern(
    rf"\b(?:{any_of('advice')} | you(?:\s(?:can|could|may)|'ll)\s(?:also\s|always\s)?{any_of('errands')})"
)

# --- Signs that it speaks of the facts all the same ---

SHORT_ANSWER = _pattern(
    r"^(?:they|it|there|we)\s(?:sure\s|certainly\s)?(?:do|does|is|are|can|will|has|have)(?:n?'t|\snot)?\W*$"
)
YES_OR_NO = _pattern(r"^\W*(?:yes|yep|yeah|no|nope)\W*$")
RELATIVE = _pattern(r"^(?:which|who|where)\b")
HAS_VERB = _pattern(rf"\b{any_of('verbs')}")
SHARED_SUBJECT = _pattern(rf"^(?!do\b|don't|have\b)(?:also\s)?{any_of('verbs')}")
PLURAL_SUBJECT = _pattern(r"^(?:they|we)\b.*[^,]$")
"""After such a clause, "and speak Polish" is no command."""
REQUIREMENT = _pattern(
    r"""\b(?:no|needs?|requires?|without)\s(?:an?\s|to\s)?(?:appointment|referral|book|reserv|insurance)
      | ^(?:walk|drop)\s(?:right\s)?in\b(?!\s\w)"""
)
DEED = _pattern(
    r"""^I(?:'ve|\shave)?\s(?:just\s|now\s|already\s)?
        (?!search|look|check|locat|need|want|not|receiv|list|includ|mention)(?:\w+ed|sent)\b"""
)
USERS_THING = _pattern(r"^your\s(\w+)")
FREE = _pattern(r"\b(?<!feel\s)(?<!-)free\b | \bno\s(?:extra\s)?(?:cost|charge|wait)")
SUBJECT = _pattern(
    rf"""^they\b(?!'re|\s(?:are|usually|often|tend)\b) | ^(?:we|our)\b
      | \btheir\s(?!{any_of("health")})\w | \bits\s(?!own)
      | ^it\s(?:can\s|will\s|doesn't\s|does\snot\s)?{any_of("offering_verbs")}
      | ^(?:the|this|that)\s(?:\w+\s)?{any_of("places")}
      | ^(?:it|they|there|this)(?:'s|'re|\sis|\sare)\s
          (?:open|closed|(?:\w+\s)?an?\s(?:[\w-]+\s){{0,2}}{any_of("places")})
      | ^there(?:'s|\sis|\sare)\s(?:\w+\s){{0,2}}{any_of("helpers")}
      | \w\sthere(?:\s(?:can|will|is|are)\b|\W*$) | \b{any_of("on_the_premises")}"""
)
PROPER_NAME = re.compile(
    r"""[\w,]\s[A-Z][a-z]+\s(?:[A-Z][a-z]|&)
      | (?:\b(?:at|to|in|on|[Tt]ry|about|[Vv]isit)|\d)\s[A-Z][a-z]""",
    re.VERBOSE,
)

# --- Words that advice brings up without vouching for them ---

ASKED_ABOUT = _pattern(
    r"""\b(?:ask|check|enquire|inquire|find\sout|confirm)\b.{0,60}?\b(?:about|whether|if|how|what|for)\b.*
      | \bto\s(?:ask|check(?!\sout)|confirm|see\sif|find\sout)\b.*"""
)
USERS_OWN = _pattern(
    r"""\b(?:your|any)\s\w+(?:\s(?:card|details|number|provider|company))?
      | \b(?:needs?|want|order|worth)\s(?:an?\s)?[\w-]+ | \b(?:x-ray|\w+)\s(?:may|might)\sbe\sneeded"""
)
