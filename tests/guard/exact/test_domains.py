"""Replies in many domains, all checked with the default settings."""

import pytest

from tests.support.domains import DOMAINS
from tests.support.marking import assert_faithful, assert_faulty


def case(name, kind, reply):
    query, response = reply if isinstance(reply, tuple) else (None, reply)
    inputs = {"facts": DOMAINS[name].facts, "others": DOMAINS[name].others, "query": query}
    return pytest.param(response, kind, inputs, id=f"{name}: {response[:50]}")


FAITHFUL = [case(name, None, reply) for name, domain in DOMAINS.items() for reply in domain.faithful]
FAULTY = [
    case(name, kind, reply)
    for name, domain in DOMAINS.items()
    for kind, replies in domain.faulty.items()
    for reply in replies
]


@pytest.mark.parametrize(("response", "kind", "inputs"), FAITHFUL)
def test_a_faithful_reply_passes(response, kind, inputs):
    assert_faithful(response, **inputs)


@pytest.mark.parametrize(("response", "kind", "inputs"), FAULTY)
def test_a_faulty_reply_fails_at_the_wrong_words(response, kind, inputs):
    assert_faulty(response, kind, **inputs)
