"""The material that faults are made from."""

NAMES = ("Ashcombe", "Birchall", "Calloway", "Denholm", "Fairleigh", "Harlow", "Kingsmere", "Northcott")

# Within a group, nothing is two of them at once.
CATEGORIES = (
    ("hospital", "pharmacy", "rehabilitation centre", "dental clinic", "nursing home", "walk-in clinic"),
    ("restaurant", "hotel", "museum", "supermarket", "gym", "library"),
    ("flight", "train", "bus", "ferry"),
    ("apartment", "cottage", "warehouse"),
    ("daily", "weekly", "monthly", "yearly"),
    ("refund", "voucher", "replacement"),
    ("delivered", "cancelled", "delayed"),
    ("economy", "first class"),
    ("comedy", "documentary", "thriller"),
    ("teacher", "lawyer", "pilot", "surgeon"),
)
CATEGORY_KEYS = ("category", "class", "cuisine", "genre", "kind", "status", "type")

NEGATIONS = {
    "is not": "is",
    "isn't": "is",
    "are not": "are",
    "aren't": "are",
    "was not": "was",
    "wasn't": "was",
    "does not": "does",
    "doesn't": "does",
    "do not": "do",
    "don't": "do",
    "cannot": "can",
    "can't": "can",
    "is": "is not",
    "are": "are not",
    "was": "was not",
    "were": "were not",
    "it's": "it is not",
    "they're": "they are not",
    "has a": "does not have a",
    "has an": "does not have an",
    "have a": "do not have a",
    "have an": "do not have an",
    "accepts": "does not accept",
    "costs": "does not cost",
    "includes": "does not include",
    "offers": "does not offer",
    "serves": "does not serve",
}

# Each sentence, and the word that would show that the facts might support it. They hold no numbers or
# names, since other faults test those.
INVENTIONS = (
    ("{subject} comes with free valet parking.", "parking"),
    ("{subject} won a national award last year.", "award"),
    ("{subject} gives students a generous discount.", "discount"),
    ("{subject} was recently certified by an independent inspector.", "certif"),
    ("{subject} is backed by a full money-back guarantee.", "guarantee"),
    ("{subject} is funded by a private charity.", "charit"),
    ("{subject} is currently under government investigation.", "investigat"),
    ("{subject} has interpreters available on request.", "interpret"),
)
