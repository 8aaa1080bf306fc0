"""A DeepEval test case's tool calls, for its files and for the metric. DeepEval is not imported."""

from typing import Any

from factbound.guard.messages import Message
from factbound.guard.messages.parts import calling, fields, first, tool_message


def tool_messages(tools_called: Any) -> list[Message]:
    """A call that was recorded without its output says nothing about the facts, and is left out."""
    messages = []
    for number, tool in enumerate(map(fields, tools_called or ()), 1):
        if tool.get("output") is not None:
            arguments = first(tool, "input_parameters", "inputParameters")
            call = {"id": f"call_{number}", "name": tool.get("name"), "arguments": arguments}
            messages += [calling(call), tool_message(call, tool["output"])]
    return messages
