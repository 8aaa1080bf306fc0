import pytest

from factbound.guard.rows import Request, Row
from factbound.scoring.privacy import Scrubber

RANDOM = "x7Kq" * 9


def scrub(**parts):
    return Scrubber().scrub(Row(id="1", personal=True, **parts))


@pytest.mark.parametrize(
    ("typed", "secret"),
    [
        ("my password is {} and it fails", "Hunter2x!"),
        ("my wifi password is {}.", "sunshine"),
        ("I changed my password to {} yesterday", "p@ssword"),
        ("The password for my account is {}", "tr0ub4dor"),
        ('passphrase: "{}"', "correct horse battery"),
        ("user jo, pw {}", "hunter2"),
        ("Password: {}", "letmein"),
        ("my PIN is {}.", "4821"),
        ("The verification code was {}", "482913"),
        ("why does {} give a 401?", f"sk-proj-{RANDOM}"),
        ("({})", f"ghp_{RANDOM}"),
        ("{}", "AKIA" + "ABCD2345" * 2),
        ("{}", f"eyJ{RANDOM}.eyJ{RANDOM}.{RANDOM}"),
        ("here: {}", f"-----BEGIN RSA PRIVATE KEY-----\n{RANDOM}\n-----END RSA PRIVATE KEY-----"),
        ("my API key is {}, thanks", "8f3a" * 8),
        ("export AWS_SECRET_ACCESS_KEY={}", f"{RANDOM}/a+b"),
        ("curl -H 'Authorization: Bearer {}'", RANDOM),
        ("https://example.org/a?token={}&page=2", RANDOM),
        ("postgres://app:{}@localhost/shop", "swordfish"),
        ("AccountName=shop;AccountKey={};EndpointSuffix=net", f"{RANDOM}=="),
    ],
)
def test_a_typed_secret_goes_and_so_does_its_repeat(typed, secret):
    row = scrub(query=typed.format(secret), response=f"Never share {secret} with anyone.")
    assert row.query == typed.format("[SECRET_1]")
    assert row.response.replace("!", "").replace("=", "") == "Never share [SECRET_1] with anyone."


@pytest.mark.parametrize(
    "text",
    [
        "I forgot my password and my password is wrong. My password is expired.",
        "My password is not working, so reset my password to something new.",
        "Your password is case-sensitive. Reset password: https://example.org/reset1",
        "A password must be 8-characters long. The PIN is 4 digits.",
        "The key is under the mat, and the secret is practice. Pick up the key 24 hours ahead.",
        "The basic plan has a token limit of 4096, and risk-based-authentication-settings.",
    ],
)
def test_talk_about_passwords_and_keys_stays(text):
    assert scrub(query=text).query == text


@pytest.mark.parametrize("key", ["openai_key", "sessionKey", "token", "X-Api-Key", "client_secret", "pwd"])
def test_a_credential_goes_by_its_key(key):
    row = scrub(request=Request(body={key: "ABCDEF123456", "meta": f'{{"{key}": "GHIJKL789"}}'}))
    assert row.request.body == {key: "[SECRET_1]", "meta": f'{{"{key}": "[SECRET_2]"}}'}


def test_an_ordinary_value_under_such_a_key_stays():
    facts = {
        "signature": "required",
        "credentials": "MD, FRCPC",
        "max_tokens": 12345678,
        "sort_key": "a1b2c3d4",
    }
    assert scrub(facts=facts).facts == facts
