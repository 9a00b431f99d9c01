// Finds or installs the two programs that make a real VS Code: code-server, and Chromium to show it.

import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";

const VERSION = "4.114.0";

export interface Programs {
  /** The command line that starts code-server. */
  codeServer: [string, ...string[]];
  chromium: string;
}

/** Returns the programs, or a sentence that says how to get the ones that are missing. */
export function findPrograms(): Programs | string {
  const codeServer = findCodeServer();
  if (typeof codeServer === "string") return codeServer;
  const chromium = findChromium();
  if (chromium) return { codeServer, chromium };
  return "Chromium was not found. Install it (on Debian: apt-get install chromium), or set TRACELET_CHROMIUM to its path.";
}

/** As `findPrograms`, for tests: without them it warns that they are skipped, and under CI=true it fails. */
export function programsOrSkip(): Programs | undefined {
  const programs = findPrograms();
  if (typeof programs !== "string") return programs;
  if (process.env.CI === "true") throw new Error(`The VS Code tests cannot run. ${programs}`);
  // A test runner hides the console of a file whose tests are all skipped.
  const rule = "!".repeat(80);
  process.stderr.write(`\n${rule}\nSKIPPING THE VS CODE TESTS\n${programs}\n${rule}\n\n`);
  return undefined;
}

function onPath(...names: string[]): string | undefined {
  const folders = (process.env.PATH ?? "").split(delimiter).filter(Boolean);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find((path) => existsSync(path));
}

function install(program: string, ...args: string[]): boolean {
  process.stderr.write(`Running ${program} ${args.join(" ")}\n`);
  const env = { ...process.env, DEBIAN_FRONTEND: "noninteractive" };
  return spawnSync(program, args, { env, stdio: ["ignore", "ignore", "inherit"] }).status === 0;
}

function findCodeServer(): Programs["codeServer"] | string {
  const chosen = process.env.TRACELET_CODE_SERVER;
  const cache = process.env.XDG_CACHE_HOME || join(homedir(), ".cache");
  const prefix = chosen || join(cache, "tracelet", `code-server-${VERSION}`);
  // conda's own launcher would take Node from PATH instead of the one that came with it.
  const command: Programs["codeServer"] = [
    join(prefix, "bin", "node"),
    join(prefix, "share", "code-server", "out", "node", "entry.js"),
  ];
  const installed = (): boolean => command.every((path) => existsSync(path));
  const create = ["create", "-y", "-p", prefix, "--override-channels", "-c", "conda-forge", `code-server=${VERSION}`];
  // A folder that the user named is theirs, and is never written.
  if (!installed() && !chosen && onPath("micromamba")) install("micromamba", ...create);
  if (installed()) return command;
  return `code-server was not found. Install micromamba and run "micromamba ${create.join(" ")}", or set TRACELET_CODE_SERVER to a conda environment that has it.`;
}

function findChromium(): string | undefined {
  const chosen = process.env.TRACELET_CHROMIUM;
  if (chosen) return existsSync(chosen) ? chosen : undefined;
  const find = (): string | undefined => onPath("chromium", "chromium-browser", "google-chrome");
  if (!find() && process.getuid?.() === 0 && onPath("apt-get") && install("apt-get", "update")) {
    install("apt-get", "install", "-y", "--no-install-recommends", "chromium", "fonts-dejavu-core");
  }
  return find();
}
