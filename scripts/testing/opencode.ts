import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { Folder, projectRoot, type Sandbox } from "./sandbox.ts";
import type { ScriptedModel } from "./scripted-model.ts";

/** The project's folder as an entry of OpenCode's `plugin` list. */
export const pluginEntry: string = pathToFileURL(projectRoot).href;

export type Version = 1 | 2;
export const VERSIONS: Version[] = [1, 2];

export interface Setup {
  version: Version;
  sandbox: Sandbox;
  model: ScriptedModel;
  /** OpenCode settings, laid over the offline ones. `plugin` defaults to this project. */
  config?: Record<string, unknown>;
  env?: Record<string, string>;
}

/** The pinned binary. It comes from the platform's own package, which needs no install script. */
export function openCodeBinary(version: Version): string {
  const name = `${version === 1 ? "opencode" : "@opencode/cli"}-${process.platform}-${process.arch}`;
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
export function offline({ sandbox, model, config, env }: Omit<Setup, "version">): Record<string, string> {
  // OpenCode 1 installs its plugin SDK into the config folder unless that seems done.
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

export interface Launched {
  child: ChildProcess;
  /** Both streams, so far. */
  output: () => string;
}

export function launch(setup: Setup, dir: string, args: string[]): Launched {
  const child = spawn(openCodeBinary(setup.version), args, {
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

export interface Ran {
  status: number | null;
  output: string;
}

/** Runs one of OpenCode's commands in a folder, to its end. */
export async function openCodeCommand(setup: Setup, dir: string, args: string[]): Promise<Ran> {
  const { child, output } = launch(setup, dir, args);
  await once(child, "close");
  return { status: child.exitCode, output: output() };
}

/** Runs `opencode run ARGS` with a server of its own. */
export function runOpenCode(setup: Setup, dir: string, args: string[]): Promise<Ran> {
  return openCodeCommand(setup, dir, ["run", ...(setup.version === 2 ? ["--standalone"] : []), ...args]);
}
