// One face for every agent, so that a test can tell each the same story.

import { setTimeout as sleep } from "node:timers/promises";
import type { Answer, ToolCall } from "../model-protocols.ts";
import type { Folder, Sandbox } from "../sandbox.ts";
import type { ScriptedModel, Step } from "../scripted-model.ts";

export interface Stage {
  sandbox: Sandbox;
  model: ScriptedModel;
  repo: Folder;
  /** Whether the user is asked before each edit and command, or never. */
  asks: boolean;
}

/** What the user is being asked. */
export type Request =
  | { kind: "permission"; allow(): unknown; deny(): unknown }
  | { kind: "question"; choose(label: string): unknown }
  /** The user leaves plan mode, and has nothing built yet. */
  | { kind: "plan"; close(): unknown };

/** The model's steps that call an agent's tools. An edit names whole lines. */
export interface Moves {
  read(path: string): Step[];
  write(path: string, content: string): Answer;
  edit(path: string, old: string, current: string): Answer;
  shell(command: string): Answer;
  /** Its options are OPTIONS. */
  ask(question: string): Answer;
  propose(plan: string, then: string): Step[];
  delegate(steps: Step[]): Step[];
}

/** One session of an agent. */
export interface Player extends Moves {
  /** Sends a prompt, which the model answers with the steps, and waits for the end of the turn. */
  prompt(text: string, steps: Step[], mode?: "plan"): Promise<unknown>;
  request(): Promise<Request | undefined>;
  interrupt(): unknown;
  end(): Promise<unknown>;
}

export const OPTIONS: string[] = ["Fast, small", "Safe"];
export const ERRAND = "Be the helper";
/** A command that a user has always allowed, where that makes a difference. */
export const ALLOWED = "sh long.sh";

export function call(name: string, args: ToolCall["args"], namespace?: string): Answer {
  return { tools: [{ name, args, namespace }] };
}

/** The form of a question that most agents share. */
export function choice(question: string, more: object): { questions: object[] } {
  const options = OPTIONS.map((label) => ({ label, description: label }));
  return { questions: [{ question, header: "Choice", options, ...more }] };
}

/** An edit as a patch in the format of apply_patch. Without old lines it adds the file. */
export function patchLines(path: string, old: string | undefined, current: string): string[] {
  const signed = (sign: string, text: string): string[] =>
    text
      .replace(/\n$/, "")
      .split("\n")
      .map((line) => sign + line);
  const head = old === undefined ? [`*** Add File: ${path}`] : [`*** Update File: ${path}`, "@@", ...signed("-", old)];
  return [...head, ...signed("+", current)];
}

/** Waits for the end of a turn, and meanwhile hands on each request. */
export async function attend(
  player: Player,
  turn: Promise<unknown>,
  answer: (request: Request) => unknown,
): Promise<void> {
  const ended = turn.then(() => true);
  while (!(await Promise.race([ended, sleep(50)]))) {
    const request = await player.request();
    if (request) await answer(request);
  }
}
