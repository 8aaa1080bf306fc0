"""Replies in which «guillemets» mark the words that the check should point at."""

from factbound.guard.exact import check


def assert_faithful(response, **inputs):
    verdict = check(response, **inputs)
    assert verdict.findings == ()
    assert verdict.grounded is True


def assert_faulty(marked, kind, **inputs):
    """Every finding must touch the marked words, so that a reply cannot fail for the wrong reason."""
    start, end = marked.index("«"), marked.index("»") - 1
    response = marked.replace("«", "").replace("»", "")
    verdict = check(response, **inputs)
    assert verdict.grounded is False
    assert verdict.findings[0].kind == kind
    for finding in verdict.findings:
        assert finding.start < end and finding.end > start, finding
        assert response[finding.start : finding.end] == finding.text
    return verdict.findings[0]


def assert_told_apart(sentence, right, wrong, kind, **inputs):
    """The sentence passes with the right value in its braces, and fails at the wrong one."""
    assert_faithful(sentence.format(right), **inputs)
    assert_faulty(sentence.format(f"«{wrong}»"), kind, **inputs)
