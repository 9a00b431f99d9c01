// How each agent asks a model, and how the answer is streamed to it.

export interface ToolCall {
  name: string;
  /** Text for a tool that takes no JSON, as Codex's apply_patch does. */
  args: Record<string, unknown> | string;
  /** The group of tools that Codex lists it in. */
  namespace?: string;
  /** The same call for OpenCode 2, where that differs. */
  v2?: ToolCall;
}

/** The model's answer to one request. One with tools is followed by another request. */
export interface Answer {
  reasoning?: string;
  text?: string;
  /** Several run in parallel. */
  tools?: ToolCall[];
  /** Defaults to 1000 in and 100 out. */
  tokens?: { input: number; output: number };
  /** Fails the request with this HTTP status. */
  status?: number;
}

export interface ChatRequest {
  model: string;
  messages: { role: string; content: string | { text?: string }[] | null }[];
  tools?: unknown[];
  /** Codex's conversation. In code mode its first item lists the tools. */
  input?: { tools?: unknown[] }[];
  /** Gemini's conversation. */
  contents?: { role: string; parts: { text?: string }[] }[];
}

type Reply = Omit<Answer, "tools" | "tokens"> & {
  tools: (ToolCall & { id: string })[] | undefined;
  tokens: { input: number; output: number };
};

interface Protocol {
  /** The user's messages in which a cue is looked for, oldest first. */
  said(request: ChatRequest): string[];
  stream(reply: Reply, serial: string, model: string): string[];
}

function userTexts(messages: ChatRequest["messages"]): string[] {
  return messages
    .filter(({ role }) => role === "user")
    .map(({ content }) => (typeof content === "string" ? content : (content ?? []).map(({ text }) => text).join("\n")));
}

const event = (type: string, fields: object = {}): string =>
  `event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`;

const chat: Protocol = {
  // OpenCode 2 tells of a switch of agents in a message of its own, before or after the prompt.
  said: ({ messages }) =>
    userTexts(messages)
      .filter((text) => !/^<system-reminder>\nYou are (NO LONGER )?in Plan mode/.test(text))
      .slice(-1),
  stream({ reasoning, text, tools, tokens: { input, output } }) {
    const chunk = (delta: object, finish?: string, usage?: object): string =>
      `data: ${JSON.stringify({ choices: [{ index: 0, delta, finish_reason: finish }], usage })}\n\n`;
    const usage = { prompt_tokens: input, completion_tokens: output, total_tokens: input + output };
    return [
      ...(reasoning ? [chunk({ reasoning_content: reasoning })] : []),
      ...(text ? [chunk({ content: text })] : []),
      ...(tools ?? []).map(({ id, name, args }, index) =>
        chunk({ tool_calls: [{ index, id, type: "function", function: { name, arguments: JSON.stringify(args) } }] }),
      ),
      chunk({}, tools ? "tool_calls" : "stop", usage),
      "data: [DONE]\n\n",
    ];
  },
};

const messages: Protocol = {
  said: (request) => userTexts(request.messages),
  stream({ reasoning, text, tools, tokens }, serial, model) {
    const blocks: [object, object][] = [];
    if (reasoning) {
      blocks.push([
        { type: "thinking", thinking: "", signature: "unsigned" },
        { type: "thinking_delta", thinking: reasoning },
      ]);
    }
    if (text || !tools) {
      blocks.push([
        { type: "text", text: "" },
        { type: "text_delta", text: text ?? "Nothing to add." },
      ]);
    }
    for (const { id, name, args } of tools ?? []) {
      blocks.push([
        { type: "tool_use", id, name, input: {} },
        { type: "input_json_delta", partial_json: JSON.stringify(args) },
      ]);
    }
    const usage = { input_tokens: tokens.input, output_tokens: 1 };
    return [
      event("message_start", {
        message: { id: `msg_${serial}`, type: "message", role: "assistant", model, content: [], usage },
      }),
      ...blocks.flatMap(([block, delta], index) => [
        event("content_block_start", { index, content_block: block }),
        event("content_block_delta", { index, delta }),
        event("content_block_stop", { index }),
      ]),
      event("message_delta", {
        delta: { stop_reason: tools ? "tool_use" : "end_turn" },
        usage: { output_tokens: tokens.output },
      }),
      event("message_stop"),
    ];
  },
};

const responses: Protocol = {
  said: (request) => userTexts((request as unknown as { input: ChatRequest["messages"] }).input),
  stream({ reasoning, text, tools, tokens: { input, output } }, serial) {
    const items: object[] = [];
    if (reasoning) {
      items.push({ type: "reasoning", id: `rs_${serial}`, summary: [{ type: "summary_text", text: reasoning }] });
    }
    if (text) {
      items.push({ type: "message", id: `msg_${serial}`, role: "assistant", content: [{ type: "output_text", text }] });
    }
    for (const { id, name, namespace, args } of tools ?? []) {
      const call = { call_id: id, name, namespace };
      if (typeof args === "string") items.push({ type: "custom_tool_call", ...call, input: args });
      else items.push({ type: "function_call", ...call, arguments: JSON.stringify(args) });
    }
    const id = `resp_${serial}`;
    const usage = { input_tokens: input, output_tokens: output, total_tokens: input + output };
    return [
      event("response.created", { response: { id } }),
      ...items.map((item) => event("response.output_item.done", { item })),
      event("response.completed", { response: { id, usage, output: items } }),
    ];
  },
};

const gemini: Protocol = {
  said: ({ contents = [] }) =>
    userTexts(contents.map(({ role, parts }) => ({ role, content: parts }))).filter((text) => text.trim()),
  stream({ reasoning, text, tools, tokens: { input, output } }, serial, model) {
    const parts = [
      ...(reasoning ? [{ text: reasoning, thought: true }] : []),
      ...(text || !tools ? [{ text: text ?? "Nothing to add." }] : []),
      ...(tools ?? []).map(({ name, args }) => ({ functionCall: { name, args } })),
    ];
    const answer = {
      candidates: [{ content: { role: "model", parts }, finishReason: "STOP" }],
      usageMetadata: { promptTokenCount: input, candidatesTokenCount: output, totalTokenCount: input + output },
      responseId: `resp_${serial}`,
      modelVersion: model,
    };
    return [`data: ${JSON.stringify(answer)}\n\n`];
  },
};

/** By the end of the route. */
export const protocols: Record<string, Protocol> = {
  "/v1/chat/completions": chat,
  "/v1/messages": messages,
  "/v1/responses": responses,
  ":streamGenerateContent": gemini,
};

/** The answer with which Gemini CLI's router picks a model for a prompt. */
export const routing: object = {
  candidates: [
    {
      content: { role: "model", parts: [{ text: '{"complexity_reasoning": "Small.", "complexity_score": 10}' }] },
      finishReason: "STOP",
    },
  ],
};
