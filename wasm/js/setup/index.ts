// install, uninstall and doctor. Their help is in core/cli/setup.go.

import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { version } from "../../../package.json";
import { claudeCode } from "./claude-code.ts";
import { codex } from "./codex.ts";
import { checkCore } from "./doctor.ts";
import { checkHookLog } from "./hooks.ts";
import { openCode } from "./opencode.ts";
import { formatFindings, neutralise } from "./report.ts";
import { broken, type Context, type Finding, type Target } from "./target.ts";
import { vsCode } from "./vscode.ts";

const targets: Target[] = [openCode, claudeCode, codex, vsCode];

interface CommandLine {
  command: "install" | "uninstall" | "doctor";
  json: boolean;
  color: string;
}

/** False for a request for help and for wrong usage, both of which the module answers. */
export function isSetupCommand(args: string[]): boolean {
  return parse(args) !== undefined;
}

/** Runs a command line that `isSetupCommand` accepted, and returns the exit status. */
export async function runSetup(args: string[]): Promise<number> {
  const line = parse(args);
  if (!line) throw new Error(`not a set-up command: ${args.join(" ")}`);
  const context: Context = { dist: dirname(fileURLToPath(import.meta.url)), version, env: process.env };
  const findings =
    line.command === "doctor"
      ? [...(await checkCore(context, process.cwd())), ...onTargets("check", context), ...checkHookLog(context)]
      : onTargets(line.command, context);
  const ok = findings.every(({ status }) => status !== "broken");

  const color = line.color === "always" || (line.color === "auto" && terminalWantsColor());
  let report = line.json
    ? `${neutralise(JSON.stringify({ ok, checks: findings }))}\n`
    : formatFindings(findings, color);
  if (line.command === "uninstall") {
    report += "\nEach repository keeps its traces in .git/tracelet. Delete that folder to remove them.\n";
  }
  await write(process.stdout, report);
  // Whoever redirects the report must still see why the command failed.
  if (!ok && line.command !== "doctor" && !process.stdout.isTTY) {
    const causes = findings.filter(({ status }) => status === "broken").map(({ detail }) => neutralise(detail));
    await write(process.stderr, `tracelet: ${line.command} is incomplete: ${causes.join("; ")}\n`);
  }
  return ok ? 0 : 1;
}

/** One target's failure does not keep the others from their turn. */
function onTargets(action: "install" | "uninstall" | "check", context: Context): Finding[] {
  return targets.flatMap((target) => {
    try {
      return target[action](context);
    } catch (cause) {
      return [broken(target.name, cause)];
    }
  });
}

function parse(args: string[]): CommandLine | undefined {
  const command = (["install", "uninstall", "doctor"] as const).find((name) => args.includes(name));
  if (!command) return undefined;
  try {
    const options = { json: { type: "boolean" }, color: { type: "string" } } as const;
    // The module's parser takes this spelling too, and must never be left to run the command.
    const spelled = args.filter((arg) => arg !== "--json=false").map((arg) => (arg === "--json=true" ? "--json" : arg));
    const { values, positionals } = parseArgs({ args: spelled, options, allowPositionals: true });
    const { json = false, color = "auto" } = values;
    const valid = positionals.join(" ") === command && ["auto", "always", "never"].includes(color);
    return valid && (!json || command === "doctor") ? { command, json, color } : undefined;
  } catch {
    return undefined;
  }
}

function terminalWantsColor(): boolean {
  return process.stdout.isTTY && !process.env.NO_COLOR && process.env.TERM !== "dumb";
}

/** Waits for the text to leave, so that the caller may exit at once. A reader that has gone is no failure. */
function write(stream: NodeJS.WriteStream, text: string): Promise<void> {
  return new Promise((resolve) => {
    stream.once("error", () => resolve());
    stream.write(text, () => resolve());
  });
}
