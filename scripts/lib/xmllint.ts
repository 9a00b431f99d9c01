// Finds or installs xmllint, against which the predicate schema is tested.

import { spawnSync } from "node:child_process";
import { delimiter, join } from "node:path";
import { root } from "./programs.ts";

/** The environment in which xmllint is on PATH. If it cannot be had this warns, and its test decides what follows. */
export function withXmllint(): Record<string, string> {
  const prefix = join(root, ".cache", "xmllint");
  const env = { PATH: [process.env.PATH ?? "", join(prefix, "bin")].join(delimiter) };
  const succeeds = (program: string, ...args: string[]): boolean =>
    spawnSync(program, args, { env: { ...process.env, ...env, DEBIAN_FRONTEND: "noninteractive" }, stdio: "ignore" })
      .status === 0;
  const found = (): boolean => succeeds("xmllint", "--version");

  if (!found()) {
    console.error("Installing xmllint.");
    succeeds("micromamba", "create", "-y", "-p", prefix, "--override-channels", "-c", "conda-forge", "libxml2");
  }
  if (!found() && process.getuid?.() === 0 && succeeds("apt-get", "update")) {
    succeeds("apt-get", "install", "-y", "--no-install-recommends", "libxml2-utils");
  }
  if (!found()) {
    const rule = "!".repeat(80);
    console.error(
      `\n${rule}\nTHE PREDICATE SCHEMA IS NOT TESTED\nInstall xmllint (on Debian: libxml2-utils).\n${rule}\n`,
    );
  }
  return env;
}
