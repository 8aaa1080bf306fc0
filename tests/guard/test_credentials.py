import pytest

from factbound.guard.credentials import KEYS, is_credential, masked


@pytest.mark.parametrize("place", ["field", "url", "header"])
@pytest.mark.parametrize(
    "name", ["openai_key", "sessionKey", "X-Api-Key", "AZURE_OPENAI_KEY", "refresh_token", "Password", "pwd"]
)
def test_a_credential_anywhere(name, place):
    assert is_credential(name, place)


@pytest.mark.parametrize(
    "name", ["sort_key", "issue_key", "max_tokens", "session_id", "author", "key", "code"]
)
def test_ordinary_fields(name):
    assert not is_credential(name)


def test_urls_and_headers_have_more():
    assert is_credential("code", "url") and not is_credential("session_id", "url")
    assert is_credential("X-Session-Id", "header") and not is_credential("X-Tenant", "header")


@pytest.mark.parametrize(
    "key",
    [
        *(
            start + "x7" * 18
            for start in ("sk-proj-", "sk_live_", "rk_test_", "ghp_", "github_pat_", "glpat-")
        ),
        *(start + "x7" * 18 for start in ("xoxb-", "hf_", "gsk_", "eyJ12345678.eyJ12345678.")),
        *("AKIA" + "X7" * 8, "ASIA" + "X7" * 8, "AIza" + "x" * 35),
    ],
)
def test_a_key_is_known_by_its_shape(key):
    assert KEYS.findall(f"Mine is {key}, thanks") == [key]
    assert masked(f'["{key}"]'.encode()).startswith(b'["[secret ')


@pytest.mark.parametrize(
    "text", ["task-list-for-the-2-new-hires", "sk-learn-is-not-its-real-name", "PO-48213"]
)
def test_other_words_are_no_keys(text):
    assert not KEYS.search(text)
