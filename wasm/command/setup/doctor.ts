// The checks of Tracelet itself: what it runs on, its two builds and this repository's store.

import { existsSync } from "node:fs";
import type { Finding } from "../../js/api.ts";
import { type Client, CoreError } from "../../js/client.ts";
import { checkNative } from "./native.ts";
import { findProgram, runProgram } from "./programs.ts";
import { broken, type Context, reinstall } from "./target.ts";

const oldestNode = 20;

export async function checkCore(client: Client, context: Context, dir: string): Promise<Finding[]> {
  const [git, module] = [await checkGit(context), await checkModule(client, context)];
  const store: Finding =
    git.status === "ok" && module.status === "ok"
      ? await checkStore(client, dir)
      : { name: "Store", status: "skipped", detail: "cannot be read without git and the module" };
  return [checkNode(), git, module, await checkNative(context.dist, context.env), store];
}

function checkNode(): Finding {
  const detail = process.versions.node;
  if (Number.parseInt(detail, 10) >= oldestNode) return { name: "Node", status: "ok", detail };
  return { name: "Node", status: "broken", detail, fix: `Install Node ${oldestNode} or later.` };
}

async function checkGit({ env }: Context): Promise<Finding> {
  const [name, fix] = ["git", "Install git and put it on PATH."];
  const git = findProgram("git", env);
  if (!git) return { name, status: "broken", detail: "git is not on PATH", fix };
  try {
    return {
      name,
      status: "ok",
      detail: (await runProgram(git, ["--version"], env)).replace("git version", "").trim(),
    };
  } catch (cause) {
    return { ...broken(name, cause), fix };
  }
}

async function checkModule(client: Client, { dist }: Context): Promise<Finding> {
  const name = "Module";
  try {
    const { version } = await client.call("version", {});
    return { name, status: "ok", detail: `${version}, loaded from ${dist}` };
  } catch (cause) {
    return { ...broken(name, cause), fix: reinstall };
  }
}

async function checkStore(client: Client, dir: string): Promise<Finding> {
  const name = "Store";
  try {
    const { store } = await client.call("status", { dir });
    const { tasklets, problems, repairs } = await client.call("verify", { dir, repair: true });
    const detail = [...abridge(problems), ...abridge(repairs).map((repair) => `Repaired: ${repair}`)].join("\n");
    if (problems.length > 0) {
      const fix = `The other records still work. To get these back, restore ${store} from a backup.`;
      return { name, status: "broken", detail, fix };
    }
    if (repairs.length > 0) return { name, status: "warning", detail };
    if (!existsSync(store)) return { name, status: "ok", detail: "none yet; an agent's first prompt here creates it" };
    return { name, status: "ok", detail: `${tasklets} ${tasklets === 1 ? "tasklet" : "tasklets"} in ${store}` };
  } catch (cause) {
    const outside = cause instanceof CoreError && cause.code === "no-repository";
    return { ...broken(name, cause), ...(outside && { status: "skipped" }) };
  }
}

function abridge(sentences: string[]): string[] {
  const most = 20;
  return sentences.length > most ? [...sentences.slice(0, most), `and ${sentences.length - most} more`] : sentences;
}
