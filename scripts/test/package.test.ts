// Tracelet as its users get it: packed, installed by npm outside the checkout, and loaded by real OpenCode.

import { execFile, execFileSync } from "node:child_process";
import { cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { afterEach, beforeEach, expect, test } from "vitest";
import { nativePath } from "../../wasm/command/native.ts";
import { findProgram } from "../../wasm/command/setup/programs.ts";
import { runOpenCode, VERSIONS } from "../testing/opencode.ts";
import { Folder, projectRoot, Sandbox } from "../testing/sandbox.ts";
import { ScriptedModel, tool } from "../testing/scripted-model.ts";

const npmProgram = findProgram("npm", process.env);
/** The machine's own registries and caches, for the one test that builds. */
const machine = process.env;

let sandbox: Sandbox;

beforeEach(() => {
  sandbox = new Sandbox();
  // Neither Go nor the user's own `code` is on this PATH.
  const bin = sandbox.folder();
  symlinkSync(process.execPath, bin.path("node"));
  for (const name of ["git", "sh"]) symlinkSync(findProgram(name, process.env), bin.path(name));
  sandbox.env.PATH = bin.dir;
});
afterEach(() => sandbox.remove());

async function npm(cwd: string, env: NodeJS.ProcessEnv, ...args: string[]) {
  const quiet = ["--no-audit", "--no-fund", "--no-update-notifier"];
  return (await promisify(execFile)(npmProgram, [...args, ...quiet], { cwd, env })).stdout;
}

function filesIn(dir: string) {
  return readdirSync(dir, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath ?? entry.path, entry.name).slice(dir.length + 1))
    .sort();
}

/** The names in a zip archive's central directory. */
function zipNames(zip: Buffer) {
  const end = zip.lastIndexOf("PK\x05\x06");
  const names = [];
  for (let at = zip.readUInt32LE(end + 16); at < end; ) {
    const [name, extra, comment] = [28, 30, 32].map((field) => zip.readUInt16LE(at + field));
    names.push(zip.toString("utf8", at + 46, at + 46 + name));
    at += 46 + name + extra + comment;
  }
  return names.sort();
}

function expectOnlyWhatShips(installed: string) {
  const dist = [
    "ThirdPartyNotices.txt",
    "mcp.js",
    nativePath(""),
    "plugin.js",
    "tracelet.js",
    "tracelet.vsix",
    "tracelet.wasm",
    "tui.js",
    "worker.cjs",
  ];
  expect(filesIn(installed)).toEqual([
    "LICENSE",
    "README.md",
    ...dist.map((name) => `dist/${name}`),
    ...filesIn(join(projectRoot, "docs")).map((name) => `docs/${name}`),
    "package.json",
  ]);
  const notices = readFileSync(join(installed, "dist", "ThirdPartyNotices.txt"), "utf8");
  for (const name of ["jsonc-parser ", "go1.", "golang.org/x/term ", "github.com/go-git/go-git/"])
    expect(notices).toContain(`===== ${name}`);
}

async function expectTracing(command: string, installed: string) {
  const repo = sandbox.repository({ "README.md": "A sample.\n" });
  const tracelet = (...args) => execFileSync(command, args, { cwd: repo.dir, env: sandbox.env, encoding: "utf8" });
  tracelet("install");
  tracelet("install", "codex");
  const { hooks } = JSON.parse(new Folder(sandbox.home, sandbox.env).read(".codex/hooks.json"));
  expect(hooks.Stop[0].hooks[0].command).toBe(`'${nativePath(join(installed, "dist"))}' hook codex || true`);
  tracelet("uninstall", "codex");
  const settings = new Folder(sandbox.env.XDG_CONFIG_HOME, sandbox.env).read("opencode/opencode.json");
  expect(JSON.parse(settings).plugin).toEqual([pathToFileURL(installed).href]);

  const model = await ScriptedModel.start();
  try {
    for (const version of VERSIONS) {
      const file = `hello${version}.py`;
      model.script("Greet", [{ tools: [tool.write(repo.path(file), "print('hello')\n")] }, { text: "Done." }]);
      const run = await runOpenCode({ version, sandbox, model, config: { plugin: undefined } }, repo.dir, ["Greet"]);
      expect(run.status, run.output).toBe(0);
      expect(tracelet("blame", file)).toMatch(/^[0-9a-f]{8} {2}Greet 1\) print\('hello'\)\n$/);
    }
  } finally {
    await model.stop();
  }
}

test("the tarball installs with no Go and no network, and traces", async () => {
  const folder = new Folder(join(sandbox.root, "my tools é"), sandbox.env);
  mkdirSync(folder.dir);
  // The build is done. Some versions of npm run `prepare` in spite of the flag, and need Go for it.
  await npm(projectRoot, machine, "pack", "--ignore-scripts", "--pack-destination", folder.dir);
  const [tarball] = readdirSync(folder.dir);
  await npm(folder.dir, sandbox.env, "install", "--offline", "--global", "--prefix", folder.dir, `./${tarball}`);

  expect(readdirSync(folder.path("lib/node_modules"))).toEqual(["tracelet"]);
  expectOnlyWhatShips(folder.path("lib/node_modules/tracelet"));
  await expectTracing(folder.path("bin/tracelet"), folder.path("lib/node_modules/tracelet"));
});

// npm clones the URL and runs a plain `npm install` there, so this is the test of a fresh clone too.
test("a git URL builds, installs and traces, whatever Go is set up for", { timeout: 1_200_000 }, async () => {
  const source = sandbox.folder();
  for (const name of readdirSync(projectRoot)) {
    if ([".git", ".cache", "dist", "node_modules"].includes(name)) continue;
    cpSync(join(projectRoot, name), source.path(name), { recursive: true });
  }
  sandbox.repository({}, source.dir);
  const folder = sandbox.folder({ "package.json": "{}" });
  const env = {
    ...machine,
    TMPDIR: sandbox.env.TMPDIR,
    npm_config_ignore_scripts: "false",
    npm_config_allow_git: "all",
    npm_config_prefer_offline: "true",
    // Each of these, left over from another project, would break the build.
    GOOS: "plan9",
    GOARCH: "386",
    GOFLAGS: "-mod=vendor",
    GOWORK: folder.path("go.work"),
    GO111MODULE: "off",
  };
  const url = `git+${pathToFileURL(source.dir)}`;
  await npm(folder.dir, env, "install", url);

  expectOnlyWhatShips(folder.path("node_modules/tracelet"));
  await expectTracing(folder.path("node_modules/.bin/tracelet"), folder.path("node_modules/tracelet"));
});

test("the .vsix holds only what it runs and shows", () => {
  const names = zipNames(readFileSync(join(projectRoot, "dist", "tracelet.vsix")));
  const shown = /^extension\/(webview\/[\w-]+\.(js|css)|(images|media)\/[\w-]+\.(png|svg))$/;
  const files = ["LICENSE.txt", "ThirdPartyNotices.txt", "extension.cjs", "package.json", "plugin.js", "readme.md"];
  expect(names.filter((name) => !shown.test(name))).toEqual([
    "[Content_Types].xml",
    "extension.vsixmanifest",
    ...[...files, "tracelet.wasm", "tui.js", "worker.cjs"].map((name) => `extension/${name}`),
  ]);
});

test("the lock file is whole, names no registry, and lets no dependency run a script", async () => {
  const project = new Folder(projectRoot, sandbox.env);
  const [manifest, lock] = [project.read("package.json"), project.read("package-lock.json")];
  const folder = sandbox.folder({ "package.json": manifest, "package-lock.json": lock });
  await npm(folder.dir, sandbox.env, "ci", "--dry-run", "--offline", "--ignore-scripts");

  const packages = Object.entries(JSON.parse(lock).packages);
  expect(packages.filter(([, entry]) => entry.resolved)).toEqual([]);
  const scripted = packages.filter(([, entry]) => entry.hasInstallScript);
  expect(JSON.parse(manifest).allowScripts).toEqual(
    Object.fromEntries(scripted.map(([path]) => [path.split("node_modules/").at(-1), false])),
  );
});
