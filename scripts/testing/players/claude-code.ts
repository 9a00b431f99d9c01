import { ClaudeCode } from "../claude-code.ts";
import { ALLOWED, call, choice, ERRAND, type Player, type Stage } from "./player.ts";

/** A plan is made in a process of its own, and the session is then resumed. */
export async function claudeCode({ sandbox, model, repo, asks }: Stage): Promise<Player> {
  let claude: ClaudeCode | undefined;
  let question = "";
  const args = [asks ? `--allowedTools=Bash(${ALLOWED})` : "--allowedTools=Bash"];
  const planFile = (): string | undefined =>
    /\/[^\s"]+\/plans\/[\w-]+\.md/.exec(JSON.stringify(model.requests.at(-1)?.messages))?.[0];
  return {
    async prompt(text, steps, mode) {
      const permissions = `--permission-mode=${mode ?? (asks ? "default" : "acceptEdits")}`;
      claude ??= new ClaudeCode(sandbox, model, repo.dir, permissions, ...args);
      model.script(text, steps);
      const session = await claude.prompt(text);
      if (!mode) return;
      args.push(`--resume=${session}`);
      await claude.end();
      claude = undefined;
    },
    async request() {
      const asking = claude?.asking();
      if (!asking) return undefined;
      const { tool, reply } = asking;
      if (tool === "ExitPlanMode") return { kind: "plan", close: () => reply("deny") };
      return tool === "AskUserQuestion"
        ? { kind: "question", choose: (label) => reply("allow", { answers: { [question]: label } }) }
        : { kind: "permission", allow: () => reply("allow"), deny: () => reply("deny") };
    },
    interrupt: () => claude?.interrupt(),
    end: async () => claude?.end(),

    read: (path) => [call("Read", { file_path: repo.path(path) })],
    write: (path, content) => call("Write", { file_path: repo.path(path), content }),
    edit: (path, old_string, new_string) => call("Edit", { file_path: repo.path(path), old_string, new_string }),
    shell: (command) => call("Bash", { command }),
    ask(text) {
      question = text;
      return call("AskUserQuestion", choice(text, { multiSelect: false }));
    },
    propose: (content, text) => [
      () => call("Write", { file_path: planFile(), content }),
      call("ExitPlanMode", {}),
      { text },
    ],
    delegate(steps) {
      model.script(ERRAND, [...steps, { text: "A report." }]);
      const errand = { description: "Help", prompt: ERRAND, subagent_type: "general-purpose" };
      return [call("Agent", { ...errand, run_in_background: false })];
    },
  };
}
