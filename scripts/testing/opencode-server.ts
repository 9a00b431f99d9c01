// `opencode serve`, driven as OpenCode's own interface drives it. Both versions get one face here.

import type { ChildProcess } from "node:child_process";
import { once } from "node:events";
import { launch, type Setup } from "./opencode.ts";
import { until } from "./sandbox.ts";

const PASSWORD = "unguarded";

/** One server works in any number of folders. */
export interface OpenCode {
  session(dir: string): Promise<Session>;
  /** The titles of a folder's sessions, subagents' too. */
  titles(dir: string): Promise<string[]>;
  /** Closes a folder. That waits for the plugin, so all is stored afterwards. */
  close(dir: string): Promise<void>;
  /** Starts every folder's plugins afresh. In version 2 a turn that is running goes on. */
  reload(): Promise<void>;
  stop(): Promise<void>;
}

export interface Turn {
  promptID: string;
  failed: boolean;
}

/** A conversation. */
export abstract class Session {
  constructor(
    protected readonly http: Http,
    readonly dir: string,
    readonly id: string,
  ) {}

  /** Sends a prompt and waits for the end of its turn. */
  abstract prompt(text: string, agent?: string, model?: string): Promise<Turn>;
  /** Runs a slash command, or the user's own shell command, to its end. */
  abstract command(name: string, args: string): Promise<unknown>;
  abstract shell(command: string): Promise<unknown>;
  abstract abort(): Promise<unknown>;
  abstract undo(promptID: string): Promise<unknown>;
  abstract redo(): Promise<unknown>;
  abstract compact(): Promise<unknown>;
  abstract fork(): Promise<Session>;
  /** Another session in the same folder. */
  abstract other(id: string): Session;
  abstract children(): Promise<{ id: string }[]>;
  /** All that OpenCode has stored or queued for it, as JSON. */
  abstract stored(): Promise<string>;
  /** What the user is being asked. */
  abstract pending(kind: "question" | "permission"): Promise<{ id: string }[]>;
  /** Answers the next request with one label for each of its questions, or with none dismisses it. */
  abstract answer(...labels: string[]): Promise<unknown>;
  /** Answers the next permission prompt. */
  abstract permit(reply: "once" | "always" | "reject"): Promise<unknown>;

  /** Waits until the user is asked something, and returns the request's id. */
  asked(kind: "question" | "permission"): Promise<string> {
    return until(`a ${kind}`, async () => (await this.pending(kind))[0]?.id);
  }
}

/** A POST if there is a body, else a GET. */
type Http = <T>(route: string, body?: object, method?: string) => Promise<T>;

export async function serveOpenCode(setup: Setup): Promise<OpenCode> {
  const env = { ...setup.env, OPENCODE_SERVER_PASSWORD: PASSWORD };
  const args = ["serve", "--hostname", "127.0.0.1", "--port", "0"];
  const { child, output } = launch({ ...setup, env }, setup.sandbox.root, args);
  const url = await until("OpenCode to listen", () => {
    if (child.exitCode !== null) throw new Error(`OpenCode did not start:\n${output()}`);
    return /listening on (http:\S+)\s/.exec(output())?.[1];
  });
  const http: Http = async (route, body, method = body ? "POST" : "GET") => {
    // OpenCode drops idle connections, which a caller that was busy would notice too late.
    const headers = {
      "content-type": "application/json",
      connection: "close",
      authorization: `Basic ${btoa(`opencode:${PASSWORD}`)}`,
    };
    const response = await fetch(url + route, { method, headers, body: body && JSON.stringify(body) });
    const text = await response.text();
    if (!response.ok) throw new Error(`OpenCode answered ${route} with ${response.status}: ${text}`);
    return text ? JSON.parse(text) : undefined;
  };
  return { ...(setup.version === 1 ? version1(http) : await version2(http)), stop: () => kill(child) };
}

async function kill(child: ChildProcess): Promise<void> {
  if (child.kill("SIGKILL")) await once(child, "exit");
}

function version1(http: Http): Omit<OpenCode, "stop"> {
  const within =
    (dir: string): Http =>
    (route, body) =>
      http(`${route}?directory=${encodeURIComponent(dir)}`, body);
  return {
    session: async (dir) =>
      new Session1(within(dir), dir, (await within(dir)<Named>("/session", { title: "Scripted" })).id),
    titles: async (dir) => (await within(dir)<Named[]>("/session")).map(({ title }) => title),
    // The route for one folder answers before its work is done.
    close: (dir) => within(dir)("/global/dispose", {}),
    reload: () => http("/global/dispose", {}),
  };
}

async function version2(raw: Http): Promise<Omit<OpenCode, "stop">> {
  const http: Http = async <T>(route: string, body?: object, method?: string) =>
    (await raw<{ data: T } | undefined>(`/api${route}`, body, method))?.data as T;
  await until("OpenCode to be ready", () => http("/session").catch(() => undefined));
  return {
    async session(directory) {
      const { id } = await http<Named>("/session", { title: "Scripted", location: { directory } });
      return new Session2(http, directory, id);
    },
    titles: async (dir) =>
      (await http<Named[]>(`/session?directory=${encodeURIComponent(dir)}`)).map(({ title }) => title),
    close: (dir) => http(`/debug/location?location[directory]=${encodeURIComponent(dir)}`, undefined, "DELETE"),
    reload: () => http("/location/reload", {}),
  };
}

interface Named {
  id: string;
  title: string;
}

export class Session1 extends Session {
  /** Calls one of the session's own routes. */
  call<T>(route: string, body?: object): Promise<T> {
    return this.http(`/session/${this.id}/${route}`, body);
  }

  async prompt(text: string, agent = "build", modelID = "demo"): Promise<Turn> {
    const body = { agent, model: { providerID: "scripted", modelID }, parts: [{ type: "text", text }] };
    const { info } = await this.call<{ info: { parentID: string; error?: object } }>("message", body);
    return { promptID: info.parentID, failed: info.error !== undefined };
  }

  command = (command: string, args: string): Promise<unknown> => this.call("command", { command, arguments: args });
  shell = (command: string): Promise<unknown> => this.call("shell", { agent: "build", command });
  abort = (): Promise<unknown> => this.call("abort", {});
  undo = (messageID: string): Promise<unknown> => this.call("revert", { messageID });
  redo = (): Promise<unknown> => this.call("unrevert", {});
  compact = (): Promise<unknown> => this.call("summarize", { providerID: "scripted", modelID: "demo" });
  fork = async (): Promise<Session> => this.other((await this.call<Named>("fork", {})).id);
  other = (id: string): Session => new Session1(this.http, this.dir, id);
  children = (): Promise<Named[]> => this.call("children");
  stored = async (): Promise<string> => JSON.stringify(await this.call("message"));
  pending = (kind: string): Promise<Named[]> => this.http(`/${kind}`);

  async answer(...labels: string[]): Promise<unknown> {
    const route = `/question/${await this.asked("question")}/${labels.length ? "reply" : "reject"}`;
    return this.http(route, { answers: labels.map((label) => [label]) });
  }

  async permit(reply: string): Promise<unknown> {
    return this.http(`/permission/${await this.asked("permission")}/reply`, { reply });
  }
}

export class Session2 extends Session {
  /** Calls one of the session's own routes. */
  call<T>(route: string, body?: object, method?: string): Promise<T> {
    return this.http(`/session/${this.id}/${route}`, body, method);
  }

  async prompt(text: string, agent = "build", model = "demo"): Promise<Turn> {
    const chosen = await this.http<{ agent?: string; model?: { id: string } }>(`/session/${this.id}`);
    if (agent !== (chosen.agent ?? "build")) await this.call("agent", { agent });
    if (model !== (chosen.model?.id ?? "demo"))
      await this.call("model", { model: { providerID: "scripted", id: model } });
    const { id } = await this.call<Named>("prompt", { text });
    await this.idle();
    const { outcome } = await this.http<{ outcome: string }>(`/session/${this.id}`);
    return { promptID: id, failed: outcome !== "succeeded" };
  }

  idle = (): Promise<unknown> => this.http(`/experimental/session/${this.id}/wait`, {});
  command = (name: string, text: string): Promise<unknown> => this.call("command", { name, text }).then(this.idle);
  shell = (command: string): Promise<unknown> => this.call("shell", { command });
  abort = (): Promise<unknown> => this.call("interrupt", {});
  undo = (messageID: string): Promise<unknown> => this.call("revert/stage", { messageID });
  redo = (): Promise<unknown> => this.call("revert", undefined, "DELETE");
  compact = (): Promise<unknown> => this.call("compact", {}).then(this.idle);
  fork = async (): Promise<Session> => this.other((await this.call<Named>("fork", {})).id);
  other = (id: string): Session => new Session2(this.http, this.dir, id);
  children = (): Promise<Named[]> => this.http(`/session?parentID=${this.id}`);
  stored = async (): Promise<string> => JSON.stringify([await this.call("inbox"), await this.call("message")]);
  pending = (kind: string): Promise<Named[]> => this.call(kind === "question" ? "form" : kind);

  async answer(...labels: string[]): Promise<unknown> {
    const route = `form/${await this.asked("question")}`;
    if (labels.length === 0) return this.call(route, undefined, "DELETE");
    return this.call(`${route}/reply`, {
      answer: Object.fromEntries(labels.map((label, index) => [`q${index}`, label])),
    });
  }

  async permit(decision: string): Promise<unknown> {
    return this.call(`permission/${await this.asked("permission")}/reply`, { decision });
  }
}
