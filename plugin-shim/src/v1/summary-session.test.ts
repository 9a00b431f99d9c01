import { expect, test } from "vitest";
import { SummarySessions } from "./summary-session.ts";

test("of the listed sessions, only a summary's that was abandoned long ago is deleted", async () => {
  const deleted = [];
  const title = "Tracelet summary (temporary)";
  const sessions = {
    create: async ({ body }) => ({ data: { id: body.title === title && "own" } }),
    prompt: async () => ({ data: { info: {}, parts: [] } }),
    abort: async () => ({ data: true }),
    delete: async ({ path }) => ({ data: deleted.push(path.id) }),
    list: async () => ({
      data: [
        { id: "running elsewhere", title, parentID: "s", time: { created: Date.now() } },
        { id: "the user's", title, time: { created: 0 } },
        { id: "a subagent's", title: `About ${title}`, parentID: "s", time: { created: 0 } },
        { id: "abandoned", title, parentID: "s", time: { created: 0 } },
      ],
    }),
  };
  await new SummarySessions(sessions).write({ sessionID: "s", signal: new AbortController().signal });
  expect(deleted).toEqual(["abandoned", "own"]);
});
