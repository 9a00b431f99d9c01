// The sample project, and what a person and OpenCode do in it. `npm start` tells this story.

import type { Version } from "./opencode.ts";
import { type OpenCode, serveOpenCode } from "./opencode-server.ts";
import type { Folder, Sandbox } from "./sandbox.ts";
import { ScriptedModel, type Step, tool } from "./scripted-model.ts";

/** The file that shows every kind of line. */
export const STORY_FILE = "src/forecast.js";

/** The prompts of the first tasklet, then the one of the second. */
export const STORY_PROMPTS = {
  plan: "Retry the forecast request when the weather service is flaky",
  refine: "What about our rate limit? Ask me if there is a choice to make.",
  build: "go ahead",
  followUp: "Respect Retry-After when the service answers 429",
} as const;

const FORECAST = `const SERVICE = "https://weather.example/v1";

export async function forecast(city) {
  const url = \`\${SERVICE}/forecast?city=\${encodeURIComponent(city)}\`;
  const response = await fetch(url);
  if (!response.ok) {
    throw new Error(\`no forecast for \${city}: HTTP \${response.status}\`);
  }
  return response.json();
}
`;

const RETRY = `import { setTimeout as sleep } from "node:timers/promises";

const SERVICE = "https://weather.example/v1";
const MAX_ATTEMPTS = 4;
const FIRST_DELAY_MS = 250;

// Jitter keeps clients that failed together from retrying together.
export function backoff(attempt) {
  const ceiling = FIRST_DELAY_MS * 2 ** (attempt - 1);
  return ceiling / 2 + Math.random() * (ceiling / 2);
}

async function fetchWithRetry(url) {
  for (let attempt = 1; ; attempt++) {
    const response = await fetch(url, { signal: AbortSignal.timeout(5000) });
    const transient = response.status >= 500;
    if (!transient || attempt === MAX_ATTEMPTS) return response;
    await sleep(backoff(attempt));
  }
}
`;

const TEST = `import assert from "node:assert/strict";
import { test } from "node:test";
import { backoff } from "../src/forecast.js";

test("each wait is at least as long as the one before", () => {
  for (const attempt of [1, 2, 3]) {
    assert.ok(backoff(attempt + 1) >= backoff(attempt));
  }
});
`;

const RETRY_AFTER = `function retryAfter(response) {
  const seconds = Number(response.headers.get("retry-after"));
  return seconds > 0 ? Math.min(seconds, 30) * 1000 : undefined;
}

`;

const PLAN: Step[] = [
  { reasoning: "I should read the client first.", tools: [tool.read(STORY_FILE)] },
  {
    text: `\`forecast()\` gives up on the first bad response. I would:

1. Wrap the request in a \`fetchWithRetry\` helper.
2. Retry **only 5xx** responses, since a 4xx would fail the same way again.
3. Stop after four attempts, and let the existing error report the last status.`,
    tokens: { input: 6200, output: 240 },
  },
];

const BACKOFF = "Exponential backoff with jitter";

const REFINE: Step[] = [
  {
    text: "Retries count against the limit, so the wait between them matters.",
    tools: [tool.question("How long should it wait between attempts?", [BACKOFF, "A fixed second", "No wait"])],
  },
  {
    text: "The wait will start at up to 250 ms and double each time, with jitter to spread the clients out.",
    tokens: { input: 6900, output: 130 },
  },
];

const BUILD: Step[] = [
  { tools: [tool.edit(STORY_FILE, "await fetch(url)", "await fetchWithRetry(url)")] },
  {
    tools: [
      tool.edit(STORY_FILE, 'const SERVICE = "https://weather.example/v1";\n', RETRY),
      tool.write("test/forecast.test.js", TEST),
    ],
    tokens: { input: 7400, output: 620 },
  },
  { tools: [tool.bash("node --test")] },
  {
    text: "`forecast()` now retries 5xx responses through `fetchWithRetry`, four attempts at most. I added a test for the backoff.",
    tokens: { input: 8300, output: 90 },
  },
];

const FOLLOW_UP: Step[] = [
  { tools: [tool.read(STORY_FILE)] },
  {
    tools: [
      tool.edit(STORY_FILE, "async function fetchWithRetry", `${RETRY_AFTER}async function fetchWithRetry`),
      tool.edit(STORY_FILE, "response.status >= 500;", "response.status >= 500 || response.status === 429;"),
      tool.edit(STORY_FILE, "sleep(backoff(attempt))", "sleep(retryAfter(response) ?? backoff(attempt))"),
    ],
    tokens: { input: 6600, output: 380 },
  },
  {
    text: "A 429 is now retried too. `Retry-After` sets the wait, capped at 30 seconds; without it the backoff applies.",
    tokens: { input: 7100, output: 80 },
  },
];

interface Telling {
  version?: Version;
  dir?: string;
  narrate?: (who: string, what: string) => void;
}

/**
 * Makes the sample repository, in `dir` if that is given, and has real OpenCode work on it with the
 * built plugin. Two tasklets and a person's edit end up in three commits.
 */
export async function tellStory(
  sandbox: Sandbox,
  { version = 2, dir, narrate = () => {} }: Telling = {},
): Promise<Folder> {
  const files = {
    "README.md": "# Forecast\n\nA small client for a weather service.\n",
    "package.json": '{\n  "name": "forecast",\n  "private": true,\n  "type": "module"\n}\n',
    [STORY_FILE]: FORECAST,
  };
  const repo = sandbox.repository(files, dir);
  const commit = (message: string): void => {
    narrate("commit", message);
    repo.commit(message);
  };
  const model = await ScriptedModel.start();
  let server: OpenCode | undefined;
  try {
    server = await serveOpenCode({ version, sandbox, model });
    let session = await server.session(repo.dir);
    const say = async (agent: string, text: string, steps: Step[]): Promise<void> => {
      narrate(agent, text);
      model.script(text, steps);
      if ((await session.prompt(text, agent)).failed) throw new Error(`OpenCode failed on "${text}"`);
    };

    await say("plan", STORY_PROMPTS.plan, PLAN);
    await Promise.all([say("plan", STORY_PROMPTS.refine, REFINE), session.answer(BACKOFF)]);
    narrate("answer", BACKOFF);
    await say("build", STORY_PROMPTS.build, BUILD);
    commit("Retry failed forecast requests");

    narrate("person", "changes one of the agent's lines, and adds a comment");
    const edited = repo
      .read(STORY_FILE)
      .replace("MAX_ATTEMPTS = 4", "MAX_ATTEMPTS = 5")
      .replace("export async function forecast", "/** The next five days for a city, by its English name. */\n$&");
    repo.write({ [STORY_FILE]: edited });
    commit("Allow one more attempt");

    session = await server.session(repo.dir);
    await say("build", STORY_PROMPTS.followUp, FOLLOW_UP);
    await server.close(repo.dir);
    commit("Wait as long as the service asks");
    return repo;
  } finally {
    await server?.stop();
    await model.stop();
  }
}
