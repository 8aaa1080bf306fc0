"""What counts as a credential, for the middleware, replay and the scrubber alike."""

import hashlib
import re
from functools import lru_cache
from typing import Literal

Place = Literal["field", "url", "header"]

KEYS = re.compile(
    r"""(?:(?<![\w-])|(?<=\\[nrt]))(?:
        sk-(?=[\w-]{0,200}\d)[\w-]{20,}             # OpenAI, Anthropic
      | [sr]k_(?:live|test)_\w{16,}                 # Stripe
      | (?:AKIA|ASIA)[A-Z0-9]{16}\b                 # AWS
      | AIza[\w-]{35}                               # Google
      | (?:gh[pousr]_|github_pat_|glpat-)[\w-]{20,} # GitHub, GitLab
      | xox[abprs]-[\w-]{10,}                       # Slack
      | (?:hf|gsk)_[A-Za-z0-9]{30,}                 # Hugging Face, Groq
      | eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,}       # A JSON Web Token
    )""",
    re.ASCII | re.VERBOSE,
)
"""API keys and tokens that their shape gives away, wherever they stand."""

# Names are compared in lower case and without separators: `X-Api-Key` ends with `apikey`.
# Not every key is a secret: an app needs `sort_key` and `issue_key` back in a replay.
_KINDS_OF_KEY = """
    access admin anthropic api app auth azure client cohere encryption functions gemini google groq license
    llm master mistral openai openrouter private secret service session signing stripe subscription
""".split()  # noqa: SIM905
_ENDINGS = (
    *(f"{kind}key{plural}" for kind in _KINDS_OF_KEY for plural in ("", "s")),
    *("authorization", "bearer", "cookie", "cookies", "credential", "credentials", "jwt"),
    *("passphrase", "passwd", "password", "secret", "secrets", "signature", "token"),
)
_WHOLE = ("auth", "pwd")
# Ordinary words in a body, but in a URL they are how API keys and signed links travel.
_WHOLE_IN_A_URL = ("code", "key", "sig")
# No header is stored or holds facts, so there a false match costs next to nothing.
_WITHIN_A_HEADER = re.compile("auth|cookie|credential|jwt|key|pass|replay|secret|session|sig|token")
_LONGEST_NAME = 100

# Looking for these is many times faster than the pattern, which has no one first character to skip to.
_KEY_SIGNS = (
    re.compile(rb"-(?:(?<=sk-)|(?<=glpat-)|(?<=xox.-))"),
    re.compile(rb"_(?:(?<=k_)(?:live|test)_|(?<=gh._)|(?<=_pat_)|(?<=hf_)|(?<=gsk_))"),
    re.compile(rb"A(?:[KS]IA|Iza)"),
    re.compile(rb"\.eyJ"),
)
# A short value, such as a queue's token or a hotel's Wi-Fi password, is a fact that replies may state.
_LONG_VALUE = re.compile(rb"""(": ?\\*"(?:Bearer |Basic )?)([\w.+/=~-]{20,})(?=\\*")""")


def is_credential(name: str, place: Place = "field") -> bool:
    """Whether a field, a URL's or form's parameter, or a header of this name holds a secret."""
    return _is_credential(name[-_LONGEST_NAME:], place)


@lru_cache(maxsize=2048)
def _is_credential(name: str, place: Place) -> bool:
    letters = re.sub(r"[\W_]", "", name.lower())
    if letters in _WHOLE or letters.endswith(_ENDINGS):
        return True
    if place != "field" and letters in _WHOLE_IN_A_URL:
        return True
    return place == "header" and _WITHIN_A_HEADER.search(letters) is not None


def masked(json: bytes) -> bytes:
    """JSON without the keys that `KEYS` finds, or long values of credential fields, in nested JSON text too.

    A mask is as long as its secret, so findings stay in place, and equal secrets get equal masks.
    """

    def by_name(match: re.Match[bytes]) -> bytes:
        before = json[max(0, match.start() - _LONGEST_NAME) : match.start()]
        name = before.rpartition(b'"')[2].decode(errors="replace")
        return match[1] + _mask(match[2].decode()).encode() if is_credential(name) else match[0]

    json = _LONG_VALUE.sub(by_name, json)
    if any(sign.search(json) for sign in _KEY_SIGNS):
        return KEYS.sub(lambda key: _mask(key[0]), json.decode()).encode()
    return json


def stand_in(secret: str) -> str:
    """A name for a secret that also serves as an id, such as a session's key."""
    return "id-" + hashlib.blake2b(secret.encode(errors="replace"), digest_size=8).hexdigest()


def _mask(secret: str) -> str:
    return f"[secret {stand_in(secret)[-6:]}]".ljust(len(secret), "*")
