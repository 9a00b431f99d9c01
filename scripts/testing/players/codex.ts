import { applyPatch, Codex, inScript } from "../codex.ts";
import type { Answer, ToolCall } from "../model-protocols.ts";
import type { Step } from "../scripted-model.ts";
import { ALLOWED, call, choice, type Player, patchLines, type Stage } from "./player.ts";

/** Codex's default model calls most tools from a script. */
const script = (inner: ToolCall): Answer => call("exec", `await ${inScript(inner)}.catch(text)`);

export async function codex({ sandbox, model, repo, asks }: Stage): Promise<Player> {
  const server = await Codex.start(sandbox, model, repo.dir);
  await server.trustHooks();
  await server.open();
  const shell = (cmd: string): Answer => script({ name: "exec_command", args: { cmd } });
  return {
    prompt(text, steps, mode) {
      model.script(text, steps);
      return server.prompt(text, mode, asks && !JSON.stringify(steps).includes(ALLOWED) ? "untrusted" : "never");
    },
    async request() {
      const asking = server.asking();
      if (!asking) return undefined;
      const { method, reply } = asking;
      return method.endsWith("requestUserInput")
        ? { kind: "question", choose: (label) => reply({ answers: { way: { answers: [label] } } }) }
        : {
            kind: "permission",
            allow: () => reply({ decision: "accept" }),
            deny: () => reply({ decision: "decline" }),
          };
    },
    interrupt: () => server.interrupt(),
    end: () => server.end(),

    read: (path) => [shell(`sed -n '1,999p' ${path}`)],
    write: (path, content) => script(applyPatch(...patchLines(path, undefined, content))),
    edit: (path, old, current) => script(applyPatch(...patchLines(path, old, current))),
    shell,
    ask: (question) => call("request_user_input", choice(question, { id: "way" })),
    propose: (plan, text) => [{ text: `${text}\n<proposed_plan>\n${plan}\n</proposed_plan>` }],
    // A subagent's task is no user's message, so the two agents' requests are told apart by who got it.
    delegate(steps) {
      const helper: Step[] = [...steps, { text: "A report." }];
      const parent: Step[] = [
        call("spawn_agent", { task_name: "helper", message: "Help" }, "collaboration"),
        call("wait_agent", {}, "collaboration"),
      ];
      return [...parent, ...helper].map(() => () => {
        const helping = JSON.stringify(model.requests.at(-1)?.input).includes('"recipient":"/root/helper"');
        const step = (helping ? helper : parent).shift() ?? {};
        return typeof step === "function" ? step() : step;
      });
    },
  };
}
