import { expect, test, vi } from "vitest";
import { Summaries } from "./summaries.ts";

test("of the listed sessions, only a summary's that was abandoned long ago is deleted", async () => {
  const deleted = [];
  let title = "";
  const sessions = {
    create: async ({ body }) => {
      title = body.title;
      return { data: { id: "own" } };
    },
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
  const core = { call: async () => ({ wanted: true, model: "acme/small" }) };
  const summaries = new Summaries(core, sessions, "/", { warn: vi.fn() });
  summaries.worked({ session_id: "s", prompt_id: "p" });
  summaries.idle("s");
  await expect.poll(() => deleted).toEqual(["own", "abandoned"]);
});
