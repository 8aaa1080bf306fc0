"""Linear probes, which score each word of a statement by the vector that the NLI model holds for it.

"Your points never expire" and "That should suit you" are equally absent from the facts, and an NLI model
rejects both. Its inner layers tell the claim from the remark, though its verdict does not.
"""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files
from typing import Any, NamedTuple

from factbound.scoring.claims.words import content
from factbound.scoring.judges.local.model import Model, Tokens

_RIDGE = 1500
_WORD = re.compile(r"[^\W_][\w'-]*")


class Word(NamedTuple):
    start: int
    concepts: frozenset[str]
    state: Any
    """The mean of its tokens' vectors."""


class Example(NamedTuple):
    state: Any
    is_marked: bool


@dataclass(frozen=True, slots=True)
class Probe:
    weights: Sequence[float]
    bias: float

    @classmethod
    def fit(cls, examples: Sequence[Example], ridge: float = _RIDGE) -> "Probe":
        """Ridge regression on the standardised vectors."""
        import torch

        inputs = torch.stack([example.state for example in examples]).float()
        targets = torch.tensor([1.0 if example.is_marked else -1.0 for example in examples])
        mean, spread = inputs.mean(dim=0), inputs.std(dim=0).clamp(min=1e-6)
        inputs = (inputs - mean) / spread
        weights = (
            torch.linalg.solve(inputs.T @ inputs + ridge * torch.eye(len(mean)), inputs.T @ targets) / spread
        )
        return cls(weights.tolist(), float(targets.mean() - mean @ weights))

    def scores(self, words: Sequence[Word]) -> list[float]:
        """About 1 for a word like the marked examples, and -1 for any other."""
        import torch

        weights = torch.tensor(self.weights)
        return [float(word.state @ weights) + self.bias for word in words]


def read_words(model: Model, texts: Sequence[str]) -> dict[str, list[Word]]:
    """The meaningful words of each text."""
    return {text: words_in(text, tokens) for text, tokens in model.read(texts).items()}


def written_sentences() -> dict[str, tuple[str, range]]:
    """Each line of sentences.toml, with its domain and the stretch of it that is a claim."""
    domains = tomllib.loads(files(__package__).joinpath("sentences.toml").read_text(encoding="utf-8"))
    return {
        line.replace("«", "").replace("»", ""): (
            domain,
            range(len(line)) if kind == "claims" else range(line.find("«"), line.find("»")),
        )
        for domain, kinds in domains.items()
        for kind, lines in kinds.items()
        for line in lines.splitlines()
    }


def written_examples(model: Model) -> list[Example]:
    sentences = written_sentences()
    return [
        Example(word.state, word.start in sentences[text][1])
        for text, words in read_words(model, list(sentences)).items()
        for word in words
        if not text[word.start].isdigit()
    ]


def words_in(text: str, tokens: Tokens) -> list[Word]:
    words = []
    for word in _WORD.finditer(text):
        own = [index for index, end in enumerate(tokens.ends) if word.start() < end <= word.end()]
        if own and (concepts := frozenset(content(word[0]))):
            words.append(Word(word.start(), concepts, tokens.states[own].float().mean(dim=0)))
    return words
