// Timing two things in turn, and printing what was found.

import type { Folder } from "../testing/sandbox.ts";
import { RUNTIMES, type Runtime } from "./runtimes.ts";

/** Does something once, and returns the milliseconds that count. */
export type Trial = () => Promise<number> | number;

export interface Medians {
  ours: number;
  theirs: number;
}

export function median(values: number[]): number {
  return [...values].sort((a, b) => a - b)[values.length >> 1] ?? Number.NaN;
}

/** Alternates the two, so that a busy machine slows both. The first rounds are not counted. */
export async function inTurn(ours: Trial, theirs: Trial, rounds: number, unmeasured = 0): Promise<Medians> {
  const times: Medians[] = [];
  for (let round = 0; round < unmeasured + rounds; round++) times.push({ theirs: await theirs(), ours: await ours() });
  const counted = times.slice(unmeasured);
  return { ours: median(counted.map((time) => time.ours)), theirs: median(counted.map((time) => time.theirs)) };
}

export function command(repo: Folder, ...argv: string[]): Trial {
  return () => {
    const began = performance.now();
    repo.run(argv);
    return performance.now() - began;
  };
}

export function ratio({ ours, theirs }: Medians): string {
  return `${(ours / theirs).toFixed(2)} × (${ours.toFixed(ours < 20 ? 1 : 0)} / ${theirs.toFixed(theirs < 20 ? 1 : 0)} ms)`;
}

const asked = process.env.TRACELET_BENCH_RUNTIMES?.split(",");

/** Prints a row of a Markdown table, with a cell for each runtime. */
export async function row(title: string, cell: (runtime: Runtime) => Promise<Medians>): Promise<void> {
  const cells: string[] = [];
  for (const runtime of RUNTIMES) cells.push(!asked || asked.includes(runtime) ? ratio(await cell(runtime)) : "");
  console.log(`| ${title} | ${cells.join(" | ")} |`);
}
