// Prints the assistant's texts as a protocol's own client shows them: node clients.mjs PRESET URL
import { HttpAgent } from "@ag-ui/client";
import { DefaultChatTransport, readUIMessageStream } from "ai";

const [preset, url] = process.argv.slice(2);
let texts;
if (preset === "ag-ui") {
  const agent = new HttpAgent({ url });
  await agent.runAgent();
  texts = agent.messages.filter((message) => message.role === "assistant").map((message) => message.content);
} else {
  const stream = await new DefaultChatTransport({ api: url }).sendMessages({ messages: [] });
  for await (const message of readUIMessageStream({ stream, terminateOnError: true })) {
    texts = message.parts.map((part) => part.text);
  }
}
console.log(JSON.stringify(texts.filter(Boolean)));
