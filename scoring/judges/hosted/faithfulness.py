"""What goes into DeepEval's FaithfulnessMetric, and how far to trust what comes out."""

import os
from collections.abc import Sequence
from typing import Any

from factbound.guard.errors import needs_extra
from factbound.scoring.claims import Span, is_claim, sentences
from factbound.scoring.claims.words import content
from factbound.scoring.judges.base import BadReply, Case, Claim, Judgement, Support
from factbound.scoring.judges.cases import ruling_on, with_the_users_words

NO_CLAIM = "The judge found no claim in a reply that makes some."
_SUPPORT = {"yes": Support.SUPPORTED, "no": Support.CONTRADICTED, "borderline": Support.UNSUPPORTED}


def import_deepeval() -> None:
    """On import it would otherwise call home, load `.env` and make a `.deepeval` folder."""
    os.environ.update(DEEPEVAL_TELEMETRY_OPT_OUT="1", DEEPEVAL_DISABLE_DOTENV="1")
    with needs_extra("deepeval"):
        import deepeval.metrics  # noqa: F401


def as_test_case(case: Case) -> Any:
    from deepeval.test_case import LLMTestCase

    context = with_the_users_words(case) if case.doubts else case.context
    return LLMTestCase(
        input=inert(case.query or ""),
        actual_output=inert(case.response),
        retrieval_context=[inert(passage) for passage in context],
    )


def inert(text: str) -> str:
    """`[DEEPEVAL:IMAGE:path]` would send that file to the judge."""
    return text.replace("[DEEPEVAL:", "[DEEPEVAL :")


def weigh_claims(
    case: Case, texts: Sequence[str], verdicts: Sequence[Any], doubts: Sequence[Span] = ()
) -> Judgement:
    """DeepEval scores 1 for no claims, and divides by however many verdicts came back.

    The last claims are the `doubts`.
    """
    if len(texts) != len(verdicts):
        raise BadReply(f"The judge gave {len(verdicts)} verdicts for {len(texts)} claims.")
    extracted = len(texts) - len(doubts)
    claims = [_claim(case, text, verdict) for text, verdict in zip(texts[:extracted], verdicts, strict=False)]
    for statement, verdict in zip(doubts, verdicts[extracted:], strict=True):
        claims.append(ruling_on(statement, _support(verdict), verdict.reason, case))
    counted = [claim for claim in claims if claim.is_fault or claim.verdict is Support.SUPPORTED]
    if not counted and doubts:
        return Judgement(1.0, "The judge found nothing that it could rule on.", tuple(claims))
    if not counted:
        raise BadReply(NO_CLAIM)
    faults = [claim for claim in counted if claim.verdict is not Support.SUPPORTED]
    supported = len(counted) - len(faults)
    details = (f'{claim.verdict.title()}: "{claim.text}" {claim.evidence or ""}'.strip() for claim in faults)
    reason = " ".join([f"{supported} of {len(counted)} claims are supported.", *details])
    return Judgement(supported / len(counted), reason, tuple(claims))


def _support(verdict: Any) -> Support:
    support = _SUPPORT.get(str(verdict.verdict))
    if support is None:
        raise BadReply("The judge gave a verdict that is not yes, no or borderline.")
    return support


def _claim(case: Case, text: str, verdict: Any) -> Claim:
    support = _support(verdict)
    if not any(character.isalnum() for character in text):
        raise BadReply("The judge gave a verdict on an empty claim.")
    if support is Support.UNSUPPORTED and not _is_about_facts(text, case):
        support = Support.NOT_A_CLAIM
    return Claim(text, support, verdict.reason)


def _is_about_facts(claim: str, case: Case) -> bool:
    """The model rewords what it extracts, so the filter is also put to the sentences behind the words.

    "The user is owed a refund" reads as small talk, but comes from a sentence that is a claim.
    """

    def claims_something(text: str) -> bool:
        return is_claim(text, context=case.context, facts=case.facts, others=case.others)

    stated: set[str] = set()
    harmless: set[str] = set()
    for sentence in sentences(case.response):
        (stated if claims_something(sentence.text) else harmless).update(content(sentence.text))
    words = set(content(claim))
    if words & harmless and not words & stated:
        return False
    for sentence in sentences("\n".join((*case.earlier, case.query or ""))):
        harmless.update(() if sentence.text.endswith("?") else content(sentence.text))
    return bool(words & stated - harmless) or claims_something(claim)
