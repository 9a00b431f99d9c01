// What the script that freezes a store and the test that opens it have in common.

import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { Folder, projectRoot, type Sandbox } from "./sandbox.ts";

/** Holds one folder for each frozen store. */
export const fixtures: string = join(projectRoot, "wasm", "js", "testdata");

/** Packs or unpacks a fixture's archive in `dir`. The last flag takes the archive's name. */
export function tar(fixture: string, flags: string[], dir: string, ...names: string[]): void {
  execFileSync("tar", [...flags, "repositories.tar.gz", "-C", dir, ...names], { cwd: join(fixtures, fixture) });
}

/** A command's JSON, with the work tree's place left out. */
export function answer(repo: Folder, args: string[]): unknown {
  return JSON.parse(repo.tracelet(...args).replaceAll(repo.dir, "$ROOT"));
}

/** A fresh clone that knows only what the fixture's remote holds. */
export function newcomer(top: Folder, sandbox: Sandbox): Folder {
  top.git("clone", "--quiet", "origin.git", "newcomer");
  const repo = new Folder(top.path("newcomer"), sandbox.env);
  repo.tracelet("sync", "--fetch-only");
  return repo;
}
