"""A conversation in any of the usual forms, as OpenAI chat messages. No framework is imported."""

from factbound.guard.messages.forms import chat_messages
from factbound.guard.messages.parts import Message

__all__ = ["Message", "chat_messages"]
