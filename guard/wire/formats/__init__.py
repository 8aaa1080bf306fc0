"""Reply formats: where the text is, and how to put another text in its place."""

from factbound.guard.wire.formats.ag_ui import AgUI
from factbound.guard.wire.formats.anthropic import AnthropicMessages
from factbound.guard.wire.formats.azure_search import AzureSearchDemo
from factbound.guard.wire.formats.base import Format
from factbound.guard.wire.formats.langgraph import LangGraph
from factbound.guard.wire.formats.openai_chat import OpenAIChat
from factbound.guard.wire.formats.openai_responses import OpenAIResponses
from factbound.guard.wire.formats.vercel import VercelAI

PRESETS: dict[str, Format] = {
    "openai-chat": OpenAIChat(),
    "openai-responses": OpenAIResponses(),
    "anthropic-messages": AnthropicMessages(),
    "ag-ui": AgUI(),
    "langgraph": LangGraph(),
    "vercel-ai": VercelAI(),
    "azure-search-openai-demo": AzureSearchDemo(),
}
