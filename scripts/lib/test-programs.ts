// Finds or installs the outside programs that the Go tests run.

import { spawnSync } from "node:child_process";
import { delimiter, join } from "node:path";
import { root } from "./programs.ts";

/** Each with its package on conda-forge and on Debian, and what it is there to test. */
const PROGRAMS = [
  { name: "xmllint", conda: "libxml2", debian: "libxml2-utils", subject: "THE PREDICATE SCHEMA" },
  { name: "git-lfs", conda: "git-lfs", debian: "git-lfs", subject: "GIT LFS" },
];

/** The environment in which they are on PATH. If one cannot be had this warns, and its test decides what follows. */
export function withTestPrograms(): Record<string, string> {
  const prefixOf = (name: string): string => join(root, ".cache", name);
  const folders = PROGRAMS.map(({ name }) => join(prefixOf(name), "bin"));
  const env = { PATH: [process.env.PATH ?? "", ...folders].join(delimiter) };
  const succeeds = (program: string, ...args: string[]): boolean =>
    spawnSync(program, args, { env: { ...process.env, ...env, DEBIAN_FRONTEND: "noninteractive" }, stdio: "ignore" })
      .status === 0;

  for (const { name, conda, debian, subject } of PROGRAMS) {
    const found = (): boolean => succeeds(name, "--version");
    if (!found()) {
      console.error(`Installing ${name}.`);
      succeeds("micromamba", "create", "-y", "-p", prefixOf(name), "--override-channels", "-c", "conda-forge", conda);
    }
    if (!found() && process.getuid?.() === 0 && succeeds("apt-get", "update")) {
      succeeds("apt-get", "install", "-y", "--no-install-recommends", debian);
    }
    if (!found()) {
      const rule = "!".repeat(80);
      console.error(`\n${rule}\n${subject} IS NOT TESTED\nInstall ${name} (on Debian: ${debian}).\n${rule}\n`);
    }
  }
  return env;
}
