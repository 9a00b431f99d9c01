import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { Folder, projectRoot, type Sandbox, until } from "./sandbox.ts";
import type { ScriptedModel } from "./scripted-model.ts";

/** The project's folder as an entry of OpenCode's `plugin` list. */
export const pluginEntry: string = pathToFileURL(projectRoot).href;

export interface Setup {
  sandbox: Sandbox;
  model: ScriptedModel;
  /** OpenCode settings, laid over the offline ones. `plugin` defaults to this project. */
  config?: Record<string, unknown>;
  env?: Record<string, string>;
}

/** The pinned binary. It comes from the platform's own package, which needs no install script. */
export function openCodeBinary(): string {
  const name = `opencode-${process.platform}-${process.arch}`;
  const binary = [`${name}-baseline`, name]
    .map((folder) => join(projectRoot, "node_modules", folder, "bin", "opencode"))
    .find(existsSync);
  if (!binary) throw new Error(`${name} is not installed: run "npm install"`);
  return binary;
}

/**
 * Prepares the sandbox for an OpenCode that needs no network, and returns its environment. The
 * settings travel in that environment, so the files in the sandbox's HOME stay the caller's.
 */
export function offline({ sandbox, model, config, env }: Setup): Record<string, string> {
  // OpenCode installs its plugin SDK into the config folder unless that seems done.
  const folder = new Folder(join(sandbox.home, ".config", "opencode"), sandbox.env);
  mkdirSync(folder.path("node_modules"), { recursive: true });
  folder.write({
    "package-lock.json": '{"packages":{"":{"dependencies":{"@opencode-ai/plugin":"*"}}}}',
  });
  const traits = {
    tool_call: true,
    reasoning: true,
    cost: { input: 3, output: 15 },
    limit: { context: 100_000, output: 4000 },
  };
  const disabled = [
    "AUTOUPDATE",
    "MODELS_FETCH",
    "LSP_DOWNLOAD",
    "SHARE",
    "DEFAULT_PLUGINS",
    "CLAUDE_CODE",
    "EXTERNAL_SKILLS",
  ];
  return {
    ...sandbox.env,
    ...Object.fromEntries(disabled.map((name) => [`OPENCODE_DISABLE_${name}`, "1"])),
    npm_config_offline: "true",
    // The model refuses to be a proxy, so a request meant for another host ends on loopback.
    HTTP_PROXY: model.url,
    HTTPS_PROXY: model.url,
    NO_PROXY: "127.0.0.1,localhost",
    OPENCODE_CONFIG_CONTENT: JSON.stringify({
      model: "scripted/demo",
      small_model: "scripted/demo",
      enabled_providers: ["scripted"],
      autoupdate: false,
      share: "disabled",
      lsp: false,
      provider: {
        scripted: {
          npm: "@ai-sdk/openai-compatible",
          options: { baseURL: `${model.url}/v1`, apiKey: "unused" },
          models: { demo: traits, "gpt-patch": traits },
        },
      },
      plugin: [pluginEntry],
      ...config,
    }),
    ...env,
  };
}

interface Launched {
  child: ChildProcess;
  /** Both streams, so far. */
  output: () => string;
}

function launch(setup: Setup, dir: string, args: string[]): Launched {
  const child = spawn(openCodeBinary(), args, {
    cwd: dir,
    env: { ...offline(setup), PWD: dir },
    // `opencode run` reads an open stdin to its end.
    stdio: ["ignore", "pipe", "pipe"],
  });
  const kill = (): boolean => child.kill("SIGKILL");
  process.once("exit", kill);
  child.once("exit", () => process.off("exit", kill));
  let output = "";
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding("utf8").on("data", (text: string) => {
      output += text;
    });
  }
  return { child, output: () => output };
}

/** Runs `opencode run ARGS` in a folder, to its end. */
export async function runOpenCode(
  setup: Setup,
  dir: string,
  args: string[],
): Promise<{ status: number | null; output: string }> {
  const { child, output } = launch(setup, dir, ["run", ...args]);
  await once(child, "close");
  return { status: child.exitCode, output: output() };
}

/** `opencode serve`. One server works in any number of folders. */
export class OpenCode {
  private constructor(
    private readonly child: ChildProcess,
    readonly url: string,
  ) {}

  static async start(setup: Setup): Promise<OpenCode> {
    const args = ["serve", "--hostname", "127.0.0.1", "--port", "0"];
    const { child, output } = launch(setup, setup.sandbox.root, args);
    const url = await until("OpenCode to listen", () => {
      if (child.exitCode !== null) throw new Error(`OpenCode did not start:\n${output()}`);
      return /listening on (http:\S+)\s/.exec(output())?.[1];
    });
    return new OpenCode(child, url);
  }

  /** Calls OpenCode's HTTP API for a folder: a POST if there is a body, else a GET. */
  async request<T>(dir: string, route: string, body?: object): Promise<T> {
    const response = await fetch(`${this.url}${route}?directory=${encodeURIComponent(dir)}`, {
      // OpenCode drops idle connections, which a caller that was busy would notice too late.
      headers: { "content-type": "application/json", connection: "close" },
      ...(body && { method: "POST", body: JSON.stringify(body) }),
    });
    const text = await response.text();
    if (!response.ok) throw new Error(`OpenCode answered ${route} with ${response.status}: ${text}`);
    return text ? JSON.parse(text) : (undefined as T);
  }

  async session(dir: string, settings: object = {}): Promise<Session> {
    const { id } = await this.request<{ id: string }>(dir, "/session", {
      title: "Scripted",
      ...settings,
    });
    return new Session(this, dir, id);
  }

  /** Closes `dir` and every other open folder. That waits for the plugin, so all is stored afterwards. */
  async close(dir: string): Promise<void> {
    // The route for one folder answers before its work is done.
    await this.request(dir, "/global/dispose", {});
  }

  async stop(): Promise<void> {
    if (this.child.kill("SIGKILL")) await once(this.child, "exit");
  }
}

/** The last assistant message of a turn. */
export interface Turn {
  info: { id: string; parentID: string; error?: { name: string } };
}

/** A conversation, driven as OpenCode's own interface drives it. */
export class Session {
  constructor(
    private readonly server: OpenCode,
    readonly dir: string,
    readonly id: string,
  ) {}

  /** Sends a prompt and waits for the end of its turn. `extra` joins the request's body. */
  prompt(text: string, agent = "build", extra: object = {}): Promise<Turn> {
    return this.post("message", { agent, parts: [{ type: "text", text }], ...extra });
  }

  /** Calls one of the session's routes, such as `abort`, `revert`, `shell` or `command`. */
  post<T>(route: string, body: object = {}): Promise<T> {
    return this.server.request(this.dir, `/session/${this.id}/${route}`, body);
  }

  /** Waits until the user is asked something in this folder, and returns the request's id. */
  asked(kind: "question" | "permission"): Promise<string> {
    return until(`a ${kind}`, async () => {
      const pending = await this.server.request<{ id: string }[]>(this.dir, `/${kind}`);
      return pending[0]?.id;
    });
  }

  /** Answers the next request with one label for each of its questions, or with none dismisses it. */
  async answer(...labels: string[]): Promise<void> {
    const route = `/question/${await this.asked("question")}/${labels.length ? "reply" : "reject"}`;
    await this.server.request(this.dir, route, { answers: labels.map((label) => [label]) });
  }

  /** Answers the next permission prompt. */
  async permit(reply: "once" | "always" | "reject"): Promise<void> {
    const route = `/permission/${await this.asked("permission")}/reply`;
    await this.server.request(this.dir, route, { reply });
  }
}
