// Finds or installs the outside programs that the Go tests run.

import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { root } from "./programs.ts";

/** Each with its package on conda-forge and on Debian, and what it is there to test. */
const PROGRAMS = [
  { name: "xmllint", conda: ["libxml2"], debian: "libxml2-utils", subject: "THE PREDICATE SCHEMA" },
  { name: "git-lfs", conda: ["git-lfs"], debian: "git-lfs", subject: "GIT LFS" },
  // Debian's package would start a server for the whole machine.
  { name: "sshd", conda: ["openssh", "nss_wrapper"], file: "lib/libnss_wrapper.so", subject: "SYNC OVER SSH" },
];

/** The environment in which they are on PATH. If one cannot be had this warns, and its test decides what follows. */
export function withTestPrograms(): Record<string, string> {
  const prefixOf = (name: string): string => join(root, ".cache", name);
  const folders = PROGRAMS.map(({ name }) => join(prefixOf(name), "bin"));
  const env = { PATH: [process.env.PATH ?? "", ...folders].join(delimiter) };
  const succeeds = (program: string, ...args: string[]): boolean =>
    spawnSync(program, args, { env: { ...process.env, ...env, DEBIAN_FRONTEND: "noninteractive" }, stdio: "ignore" })
      .status === 0;

  for (const { name, conda, debian, file, subject } of PROGRAMS) {
    const found = (): boolean => (file ? existsSync(join(prefixOf(name), file)) : succeeds(name, "--version"));
    if (!found()) {
      console.error(`Installing ${name}.`);
      succeeds(
        "micromamba",
        "create",
        "-y",
        "-p",
        prefixOf(name),
        "--override-channels",
        "-c",
        "conda-forge",
        ...conda,
      );
    }
    if (!found() && debian && process.getuid?.() === 0 && succeeds("apt-get", "update")) {
      succeeds("apt-get", "install", "-y", "--no-install-recommends", debian);
    }
    if (!found()) {
      const rule = "!".repeat(80);
      const advice = debian ? `Install ${name} (on Debian: ${debian})` : "Install micromamba";
      console.error(`\n${rule}\n${subject} IS NOT TESTED\n${advice}.\n${rule}\n`);
    }
  }
  return env;
}
