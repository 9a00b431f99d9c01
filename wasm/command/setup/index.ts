// install, uninstall, status and doctor. Their help is in core/cli/setup.go.

import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { version } from "../../../package.json";
import type { Diagnosis, Finding } from "../../js/api.ts";
import { Client } from "../../js/client.ts";
import { agents, inspectAgents } from "./agents.ts";
import { Changes } from "./changes.ts";
import { checkCore } from "./doctor.ts";
import { editors } from "./editors.ts";
import { offerFirstImport, offerImport } from "./past.ts";
import { formatFindings, neutralise, showing } from "./report.ts";
import { broken, type Context, reinstall, type Target } from "./target.ts";

export const targets: Target[] = [...agents, ...editors];

interface CommandLine {
  command: "install" | "uninstall" | "status" | "doctor";
  names: string[];
  json: boolean;
  dryRun: boolean;
  color: string;
}

/** What a command found. Only `status` sums that up. */
type Report = Pick<Diagnosis, "checks"> & Partial<Diagnosis>;

/** False for a request for help and for wrong usage, both of which the module answers. */
export function isSetupCommand(args: string[]): boolean {
  return parse(args) !== undefined;
}

/** Runs a command line that `isSetupCommand` accepted, and returns the exit status. */
export async function runSetup(args: string[]): Promise<number> {
  const line = parse(args);
  if (!line) throw new Error(`not a set-up command: ${args.join(" ")}`);
  const { command } = line;
  const dist = dirname(fileURLToPath(import.meta.url));
  const context: Context = { dist, version, env: process.env, changes: new Changes() };
  const changing = command === "install" || command === "uninstall";
  const report: Report = changing
    ? { checks: await showing("Changing your agents and editors…", change(command, line, context)) }
    : await showing("Asking your agents…", examine(command, context));
  const faults = report.checks.filter(({ status }) => status === "broken");
  const ok = faults.length === 0 && report.status !== "broken";

  const color = line.color === "always" || (line.color === "auto" && terminalWantsColor());
  let text = formatFindings(report.checks, color);
  if (report.summary)
    text = `${[report.summary, ...(report.next?.split("\n") ?? [])].map(neutralise).join("\n")}\n\n${text}`;
  if (line.dryRun) text += "\nNothing was changed.\n";
  else if (command === "uninstall") {
    text += "\nEach repository keeps its traces in .git/tracelet. Delete that folder to remove them.\n";
  }
  await write(process.stdout, line.json ? `${neutralise(JSON.stringify({ ok, ...report }))}\n` : text);
  // Whoever redirects the report must still see why the command failed.
  if (!ok && changing && !process.stdout.isTTY) {
    const causes = faults.map(({ detail }) => neutralise(detail));
    await write(process.stderr, `tracelet: ${command} is incomplete: ${causes.join("; ")}\n`);
  }
  // The count can take seconds, so the report does not wait for it.
  if (command === "install" && !line.dryRun) await endWithOffer(context);
  return ok ? 0 : 1;
}

function clientOf({ dist }: Context): Client {
  return new Client({ module: join(dist, "tracelet.wasm"), worker: join(dist, "worker.cjs") });
}

async function endWithOffer(context: Context): Promise<void> {
  const client = clientOf(context);
  try {
    const offer = await showing("Looking for past sessions…", offerImport(client, process.cwd()));
    if (offer) await write(process.stdout, `\n${offer.detail} ${offer.fix}\n`);
  } catch {
    // The current folder has been deleted, so it is in no repository.
  } finally {
    await client.close();
  }
}

/** One target's failure does not keep the others from their turn. */
async function change(
  action: "install" | "uninstall",
  { names, dryRun }: CommandLine,
  context: Context,
): Promise<Finding[]> {
  const named = names.length > 0;
  const all: Finding[] = [];
  for (const target of targets.filter(({ id }) => !named || names.includes(id))) {
    const changes = new Changes(dryRun);
    const findings = await target[action]({ ...context, changes, named }).catch((cause) => [
      broken(target.name, cause),
    ]);
    const [first] = findings;
    if (dryRun && first && (first.status === "ok" || first.status === "warning")) {
      const detail = changes.planned.map((each) => `would ${each}`).join("\n") || "nothing to change";
      findings[0] = { name: first.name, status: "ok", detail };
    }
    all.push(...findings);
  }
  return all;
}

async function examine(command: "status" | "doctor", context: Context): Promise<Report> {
  const dir = process.cwd();
  const client = clientOf(context);
  try {
    const inspecting = inspectAgents(context);
    const ofCore = command === "doctor" ? await checkCore(client, context, dir) : [];
    const setups = await inspecting;
    const diagnosis = await client.call("diagnose", { dir, agents: setups }).catch((cause: Error): Report => {
      const summary = `Nothing can be recorded: ${cause.message}`;
      return { status: "broken", summary, next: reinstall, checks: setups.map(({ entry }) => entry) };
    });
    const offer = await offerFirstImport(client, dir);
    if (command === "status") {
      if (!offer) return diagnosis;
      return { ...diagnosis, next: [diagnosis.next ?? [], `${offer.detail} ${offer.fix}`].flat().join("\n") };
    }
    const ofEditors = editors.map((editor) => editor.check(context).catch((cause) => [broken(editor.name, cause)]));
    return {
      checks: [...ofCore, ...(await Promise.all(ofEditors)).flat(), ...diagnosis.checks, ...(offer ? [offer] : [])],
    };
  } finally {
    await client.close();
  }
}

function parse(args: string[]): CommandLine | undefined {
  try {
    const options = { json: { type: "boolean" }, "dry-run": { type: "boolean" }, color: { type: "string" } } as const;
    // The module's parser takes these spellings too, and must never be left to run the command.
    const spelled = args.filter((arg) => !/^--(json|dry-run)=false$/.test(arg)).map((arg) => arg.replace(/=true$/, ""));
    const { values, positionals } = parseArgs({ args: spelled, options, allowPositionals: true });
    const { json = false, "dry-run": dryRun = false, color = "auto" } = values;
    const [command, ...names] = positionals;
    if (!["auto", "always", "never"].includes(color)) return undefined;
    if (command === "status" || command === "doctor") {
      return dryRun || names.length > 0 ? undefined : { command, names, json, dryRun, color };
    }
    const known = names.every((name) => targets.some(({ id }) => id === name));
    return (command === "install" || command === "uninstall") && known && !json
      ? { command, names, json, dryRun, color }
      : undefined;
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
