"""The cues by which a reply says that it does not know, or will not say.

Only a `plain` one makes a whole reply a refusal by itself. Any but an `off_topic` one keeps a clause from
being a claim: "That is outside the scope of your warranty" is one.
"""

import re

_TEXTS = r"""(?:documents?|documentation|sources?|context|passages?|text|article|records?|information|data
    |listing|details|knowledge\ base)"""
SOURCE = rf"""(?:the|these|those|my|our|your)\ (?:(?:provided|given|available|retrieved|supplied)\ )?{_TEXTS}
    (?:\ (?:provided|given|available(?:\ to\ (?:me|you))?
        |(?:that\ )?(?:I|you)\ (?:have|can\ access|provided)))?"""
_CANNOT = r"""(?:I|we)(?:\ can(?:'t|not|\ not)|\ could(?:n't|\ not)|\ did(?:n't|\ not)
    |(?:'m|'re|\ am|\ are|\ was|\ were)\ (?:unable|not\ able)\ to|\ (?:was|were|are)n't\ able\ to)"""
_KNOWLEDGE = r"""(?:(?:any|enough|sufficient|that|this|the|an|relevant|specific)\ ){0,3}
    (?:information|details|answer)"""

_PLAIN = rf"""
      {_CANNOT}\ (?:find|locate|answer|determine|(?:provide|give(?:\ you)?)\ {_KNOWLEDGE})
    | (?=I){_CANNOT}\ (?:help|assist)(?:\ you)?(?=\ with|$)
    | I\ (?:do\ not|don't)\ know | I(?:'m|\ am)\ not\ sure
    | (?:I|we)\ (?:(?:do\ not|don't)\ have\ (?:access\ to\ )?|(?:have|found)\ no\ ){_KNOWLEDGE}
    | {SOURCE}\ do(?:es)?(?:n't|\ not)\ (?:say|specify|mention|(?:contain|provide|include)\ {_KNOWLEDGE})
    | there(?:\ is\ no|'s\ no|\ is\ not|\ isn't)\ {_KNOWLEDGE}(?=\ (?:about|on|in|to)\b|$)
    | (?:that|this)(?:\ information)?\ is(?:n't|\ not)\ (?:(?:available|covered|mentioned)\ )?in\ {SOURCE}
    | unable\ to\ answer
    | no\ (?:relevant\ |matching\ )?(?:results|information|documents)\ (?:were\ |was\ )?found"""
_LOOSE = rf"""
      ^I(?:'m|\ am|\ was)?\ (?:\w+ly\ |still\ )?(?:unable|not\ (?:able|sure|certain|permitted|allowed)
        |wasn't\ able|can't|cannot|couldn't|could\ not|wouldn't
        |don't|do\ not|didn't|did\ not|haven't|(?:have|found)\ no(?:thing)?)
    | {_CANNOT}\ (?:confirm|verify|say|tell|discuss|advise) | we\ (?:don't|do\ not)\ know
    | (?:unable|not\ possible|impossible)\ to\ (?:say|tell|determine|provide|confirm)
    | {_TEXTS}\ (?:\w+\ ){{0,2}}(?:does|do|did)(?:n't|\ not)\ (?:\w+ly\ )?
        (?:say|mention|provide|specify|state|contain|include|list|show|give|cover|offer|address)
    | (?:no|insufficient|not\ (?:provide|have|give|enough))\ (?:\w+\ )?
        (?:information|mention|details|results?|match(?:es)?|answer|sources|documents\ (?:were\ )?found)
    | (?:not|\w+n't)\ (?:\w+ly\ )?(?:mentioned|specified|stated|listed) | ^(?:\w+\ )?not\ found
    | ^no\ (?:\w+\ ){{1,3}}(?:mentioned|specified|stated|listed)
    | ^(?:\w+\ )?(?:information|details)\b.*\b(?:not\ |un)(?:available|provided)
    | ^nothing\ (?:\w+\ ){{0,3}}(?:says|mentions|shows|came\ up|matched|found|relevant)
    | ^nothing\ (?:on|about)\ (?:that|this)
    | ^(?:my|the|that)\ (?:search|lookup)\ (?:\w+\ ){{0,2}}(?:nothing|no|empty|didn't)"""
_OFF_TOPIC = r"""(?:out\ of|outside|beyond)\ (?:\w+\ ){0,2}?(?:scope|knowledge|what\ I)
    | not\ something\ (?:I|we)"""

DECLINES = re.compile(
    rf"\b(?:(?P<plain>{_PLAIN})|(?P<off_topic>{_OFF_TOPIC})|{_LOOSE})\b", re.IGNORECASE | re.VERBOSE
)
