"""The guarded app, in two builds: `good` and `regressed`. Scripts stand in for a model."""

import json
import re
from collections.abc import Callable, Iterator

from fastapi import FastAPI
from fastapi.responses import StreamingResponse
from pydantic import BaseModel

from examples.documents.handbook import Passage, keywords, search
from factbound.guard import GroundingMiddleware, ground

REFUSAL = "I could not find this in the documents you can access."
LAST_YEAR = {"25 days": "22 days", "$60": "$50", "16 weeks": "12 weeks"}

Writer = Callable[[str, list[Passage]], str]


class Question(BaseModel):
    message: str


def quote(question: str, passages: list[Passage]) -> str:
    """The sentence that fits the question best, with its source."""
    if not passages:
        return REFUSAL
    best = passages[0]
    sentences = re.split(r"(?<=\.) ", best.text)
    sentence = max(sentences, key=lambda sentence: len(keywords(sentence) & keywords(question)))
    return f"{sentence} [{best.source}]"


def misremember(question: str, passages: list[Passage]) -> str:
    """Gives last year's figures, and guesses when nothing was found."""
    answer = quote(question, passages) if passages else "The company covers that, up to $500 a year."
    for figure, old in LAST_YEAR.items():
        answer = answer.replace(figure, old)
    return answer


def events(answer: str) -> Iterator[str]:
    for word in re.findall(r"\S+\s*", answer):
        yield f"data: {json.dumps({'delta': word})}\n\n"
    yield "data: [DONE]\n\n"


def create_app(write: Writer) -> FastAPI:
    app = FastAPI(title="Document questions example")
    app.add_middleware(GroundingMiddleware, paths=["/chat"], query="message", response="delta")

    @app.post("/chat")
    def chat(question: Question) -> StreamingResponse:
        passages = search(question.message)
        # The client never sees the passages. The guard does, and so does a replay that has its secret.
        ground(context=[f"{passage.source}: {passage.text}" for passage in passages])
        return StreamingResponse(events(write(question.message, passages)), media_type="text/event-stream")

    return app


good = create_app(quote)
regressed = create_app(misremember)
