// The extension in VS Code and its forks as targets of the set-up, each handled through the editor's own command.

import { existsSync, realpathSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import type { Finding } from "../../js/api.ts";
import { variable } from "../../js/windows.ts";
import { homeOf } from "./home.ts";
import { findProgram, runProgram } from "./programs.ts";
import { type Context, reinstall, runInstall, SetupError, type Target } from "./target.ts";

export const extensionId: string = "tracelet.tracelet";

interface Editor {
  id: string;
  title: string;
  command: string;
  /** What its installer calls it on macOS and on Windows, where that is not its title. */
  app?: [string, string];
  /** The folder in the home folder that holds its extensions. */
  data: string;
}

const VS_CODE: Editor = {
  id: "vscode",
  title: "VS Code",
  command: "code",
  app: ["Visual Studio Code", "Microsoft VS Code"],
  data: ".vscode",
};

const FORKS: Editor[] = [
  {
    id: "vscode-insiders",
    title: "VS Code Insiders",
    command: "code-insiders",
    app: ["Visual Studio Code - Insiders", "Microsoft VS Code Insiders"],
    data: ".vscode-insiders",
  },
  { id: "vscodium", title: "VSCodium", command: "codium", data: ".vscode-oss" },
  { id: "cursor", title: "Cursor", command: "cursor", data: ".cursor" },
  { id: "windsurf", title: "Windsurf", command: "windsurf", data: ".windsurf" },
  { id: "positron", title: "Positron", command: "positron", data: ".positron" },
  { id: "kiro", title: "Kiro", command: "kiro", data: ".kiro" },
];

/** On macOS an editor's command is on PATH only if the user has put it there. */
function findEditor(
  { command, title, app: [mac, windows] = [title, title] }: Editor,
  env: NodeJS.ProcessEnv,
): string | undefined {
  if (process.platform === "win32") {
    const parents = [join(variable(env, "LOCALAPPDATA"), "Programs"), variable(env, "ProgramFiles")].filter(isAbsolute);
    const folders = parents.flatMap((parent) => ["bin", "resources/app/bin"].map((bin) => join(parent, windows, bin)));
    return findProgram(command, env, folders);
  }
  const parents = process.platform === "darwin" ? ["/Applications", join(homeOf(env), "Applications")] : [];
  const folders = parents.map((parent) => join(parent, `${mac}.app`, "Contents/Resources/app/bin"));
  // In their bundles, Insiders and Positron call it `code` too.
  return findProgram(command, env, folders) ?? findProgram("code", {}, folders);
}

class EditorTarget implements Target {
  readonly id: string;
  readonly name: string;

  constructor(private readonly editor: Editor) {
    this.id = editor.id;
    this.name = `${editor.title} extension`;
  }

  install(context: Context): Promise<Finding[]> {
    const { dist, env, version, changes } = context;
    return this.withCommand(context, this.byHand(dist), async (code) => {
      if (!existsSync(vsix(dist))) throw new SetupError(`${vsix(dist)} is missing`, reinstall);
      const installed = await changes.make(this.files(env, version, "create"), async () => {
        // Without --force, the editor refuses to go back to an older version.
        await runProgram(code, ["--install-extension", vsix(dist), "--force"], env);
        // Some builds exit 0 after a failure.
        if (!(await installedVersion(code, env))) throw new SetupError(`${code} did not install it`, this.byHand(dist));
        return version;
      });
      return { status: "ok", detail: `installed ${installed}; reload open windows to load it` };
    });
  }

  uninstall(context: Context): Promise<Finding[]> {
    const { env, changes } = context;
    const fix = "If it is installed, remove Tracelet in the Extensions view.";
    return this.withCommand(context, fix, async (code) => {
      const installed = await installedVersion(code, env);
      if (!installed) return { status: "ok", detail: "was not installed" };
      await changes.make(this.files(env, installed, "delete"), async () => {
        await runProgram(code, ["--uninstall-extension", extensionId], env);
        if (await installedVersion(code, env)) throw new SetupError(`${code} did not remove it`, fix);
      });
      return { status: "ok", detail: "removed" };
    });
  }

  check(context: Context): Promise<Finding[]> {
    const { dist, env, version } = context;
    return this.withCommand(context, this.byHand(dist), async (code) => {
      const installed = await installedVersion(code, env);
      if (installed === version) return { status: "ok", detail: installed };
      if (installed)
        return { status: "warning", detail: `${installed}, but this command is ${version}`, fix: runInstall };
      // Many have a fork beside the editor that they work in.
      return { status: this.editor === VS_CODE ? "broken" : "warning", detail: "not installed", fix: runInstall };
    });
  }

  /** An editor that the user does not have gets no row, except for VS Code when there is no other. */
  private async withCommand(
    { env, named }: Context,
    fix: string,
    action: (code: string) => Promise<Omit<Finding, "name">>,
  ): Promise<Finding[]> {
    const { name, editor } = this;
    const code = findEditor(editor, env);
    const forks = editor === VS_CODE && !named ? FORKS.flatMap((fork) => findEditor(fork, env) ?? []) : [];
    // A fork can take over the command `code`.
    if (code && !forks.some((fork) => realpathSync(fork) === realpathSync(code)))
      return [{ name, ...(await action(code)) }];
    if (!named && (editor !== VS_CODE || forks.length > 0)) return [];
    return [{ name, status: named ? "broken" : "skipped", detail: `${editor.command} is not on PATH`, fix }];
  }

  /** What the editor changes, unless it has been told to keep its extensions elsewhere. */
  private files(
    env: NodeJS.ProcessEnv,
    version: string,
    verb: "create" | "delete",
  ): Record<string, typeof verb | "change"> {
    const folder = env.VSCODE_EXTENSIONS || join(homeOf(env), this.editor.data, "extensions");
    return { [join(folder, `${extensionId}-${version}`)]: verb, [join(folder, "extensions.json")]: "change" };
  }

  private byHand(dist: string): string {
    return `In ${this.editor.title}, run "Extensions: Install from VSIX" and choose ${vsix(dist)}`;
  }
}

export const editors: EditorTarget[] = [VS_CODE, ...FORKS].map((editor) => new EditorTarget(editor));

async function installedVersion(code: string, env: NodeJS.ProcessEnv): Promise<string | undefined> {
  return (await runProgram(code, ["--list-extensions", "--show-versions"], env))
    .split("\n")
    .map((line) => line.trim().split("@"))
    .find(([id]) => id?.toLowerCase() === extensionId)?.[1];
}

function vsix(dist: string): string {
  return join(dist, "tracelet.vsix");
}
