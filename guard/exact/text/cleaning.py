"""Undoing typography and Markdown, so that every pattern sees one plain spelling."""

import re
import unicodedata
from functools import lru_cache
from itertools import accumulate

_PLAIN = {
    **dict.fromkeys("‘’‚‛ʼ′´", "'"),
    **dict.fromkeys("“”„″", '"'),
    **dict.fromkeys("‐‑‒–−", "-"),
    **dict.fromkeys("—―", " - "),
    **dict.fromkeys("*`\r", ""),
    **dict.fromkeys("¹²³⁴⁵⁶⁷⁸⁹⁰™®", ""),
    **dict(zip("\tøØłŁº≈٫٬", " oOlL°~.,", strict=True)),
    "ß": "ss",
    "æ": "ae",
    "œ": "oe",
    "½": ".5",
    "¼": ".25",
    "¾": ".75",
    "。": ". ",
}
_UNUSUAL = re.compile(r"[^\n -)+-_a-~]")
_SQUARED = re.compile(r"\d ?(?:m|ft|yd)$")
_EXTRA_SPACES = re.compile(r"(?<=[^\s-] ) +(?![ -])")  # a dash keeps its spaces, and so joins no range
_NOT_PROSE = re.compile(
    r"""\[\^?\d{1,3}(?:[,-]\ ?\d{1,3}){0,9}\]                        # [1], [2, 3], [^4]
      | \[(?:doc|source|ref|passage)[ :_]{0,2}\d{1,3}\]
      | 【[^】\n]{0,60}】
      | \n\ {0,8}(?:\#{1,6}\ )?\d{1,3}[.)](?=\ )                     # the number of a list item
      | _(?<![^\W_]_)_* | _(?![^\W_])                                # _emphasis_
    """,
    re.VERBOSE | re.IGNORECASE,
)


@lru_cache(maxsize=4096)
def _plain(character: str) -> str:
    if character in _PLAIN:
        return _PLAIN[character]
    category = unicodedata.category(character)
    if category == "Nd":
        return str(unicodedata.digit(character))
    if category in ("Cf", "Mn"):
        return ""
    return "".join(c for c in unicodedata.normalize("NFKD", character) if not unicodedata.combining(c))


def clean(text: str) -> str:
    """The text without accents, emphasis marks, doubled spaces, or odd quotes, dashes and digits."""
    if _UNUSUAL.search(text):
        text = _plain_text(text)
    return _EXTRA_SPACES.sub("", text) if "  " in text else text


def _plain_text(text: str) -> str:
    return _UNUSUAL.sub(_plain_at, text)


def _plain_at(match: re.Match[str]) -> str:
    """A raised 2 or 3 marks a footnote, except in a unit of area or volume."""
    if match[0] in "²³" and _SQUARED.search(match.string, max(match.start() - 4, 0), match.start()):
        return str(unicodedata.digit(match[0]))
    return _plain(match[0])


def blank_markup(text: str) -> str:
    """The text with spaces in place of citation marks and list numbers."""
    if "[" in text or "\n" in text or "_" in text or "【" in text or text[:1].isdigit():
        return _NOT_PROSE.sub(_blank, "\n" + text)[1:]
    return text


def _blank(match: re.Match[str]) -> str:
    return "\n- ".ljust(len(match[0])) if match[0][0] == "\n" else " " * len(match[0])


def cleaned_ends(text: str) -> list[int]:
    """For each character of the text, where it ends in the cleaned text."""
    widths = [1] * len(text)
    for match in _UNUSUAL.finditer(text):
        widths[match.start()] = len(_plain_at(match))
    ends, plain = list(accumulate(widths)), _plain_text(text)
    if "  " not in plain:
        return ends
    kept = [1] * len(plain)
    for match in _EXTRA_SPACES.finditer(plain):
        kept[slice(*match.span())] = [0] * len(match[0])
    return list(map([0, *accumulate(kept)].__getitem__, ends))
