import type { Version } from "../opencode.ts";
import { serveOpenCode } from "../opencode-server.ts";
import { tool } from "../scripted-model.ts";
import { ERRAND, OPTIONS, type Player, type Stage } from "./player.ts";

export async function openCode(version: Version, { sandbox, model, repo, asks }: Stage): Promise<Player> {
  // Alone among the agents, OpenCode asks only if it is told to.
  const config = asks ? { permission: { edit: "ask", bash: "ask" } } : {};
  const server = await serveOpenCode({ version, sandbox, model, config });
  const session = await server.session(repo.dir);
  return {
    prompt(text, steps, mode) {
      model.script(text, steps);
      return session.prompt(text, mode);
    },
    async request() {
      if ((await session.pending("question")).length > 0) {
        return { kind: "question", choose: (label) => session.answer(label) };
      }
      const sessions = [session, ...(await session.children()).map(({ id }) => session.other(id))];
      for (const asking of sessions) {
        if ((await asking.pending("permission")).length === 0) continue;
        return { kind: "permission", allow: () => asking.permit("once"), deny: () => asking.permit("reject") };
      }
      return undefined;
    },
    interrupt: () => session.abort(),
    end: () => server.close(repo.dir).finally(server.stop),

    read: (path) => [{ tools: [tool.read(repo.path(path))] }],
    write: (path, content) => ({ tools: [tool.write(repo.path(path), content)] }),
    edit: (path, old, current) => ({ tools: [tool.edit(repo.path(path), old, current)] }),
    shell: (command) => ({ tools: [tool.bash(command)] }),
    ask: (question) => ({ tools: [tool.question(question, OPTIONS)] }),
    propose: (plan, text) => [{ text: `${plan}\n\n${text}` }],
    delegate(steps) {
      model.script(ERRAND, [...steps, { text: "A report." }]);
      return [{ tools: [tool.task(ERRAND)] }];
    },
  };
}
