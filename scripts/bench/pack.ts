// Packs a copy of Go's own source tree with `tracelet pack` and with repomix. It needs a build, and a POSIX shell.

import { spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readFileSync, realpathSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Failure, root, run } from "../lib/programs.ts";
import { Sandbox } from "../testing/sandbox.ts";
import { dist } from "./runtimes.ts";

/** Newer releases of repomix need Node 22. */
const REPOMIX = Number.parseInt(process.versions.node, 10) >= 22 ? "1.19.0" : "1.14.0";
const MAX_FILE_BYTES = 50_000;

/** The medians of one program's runs. CPU time is user plus system, with threads and child processes. */
export interface Packed {
  program: string;
  files: number;
  megabytes: number;
  wallSeconds: number;
  cpuSeconds: number;
}

function installRepomix(): string {
  const folder = join(root, ".cache", `repomix-${REPOMIX}`);
  const program = join(folder, "node_modules", "repomix", "bin", "repomix.cjs");
  if (!existsSync(program)) {
    mkdirSync(folder, { recursive: true });
    run(["npm", "install", "--prefix", folder, "--ignore-scripts", "--no-audit", "--no-fund", `repomix@${REPOMIX}`]);
  }
  return program;
}

/** Node cannot ask for a child's CPU time, but the shell's `times` ends with it. */
function timed(args: string[], cwd: string, env: Record<string, string>): { out: string; wall: number; cpu: number } {
  const start = performance.now();
  const line = ["-c", '"$@" && times', "sh", process.execPath, ...args];
  const { status, stdout, stderr } = spawnSync("sh", line, { cwd, env, encoding: "utf8", maxBuffer: 1 << 28 });
  const wall = (performance.now() - start) / 1000;
  if (status !== 0) throw new Failure(`${args.join(" ")} failed: ${stderr}`);
  const spans = [...stdout.matchAll(/(\d+)m([\d.]+)s/g)].slice(-2);
  return { out: stdout, wall, cpu: spans.reduce((sum, [, min, s]) => sum + 60 * Number(min) + Number(s), 0) };
}

const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;

/** Runs the programs in turn, each with the same size limit and with no ignore rules but git's. */
export function benchPack(rounds = 3): Packed[] {
  const repomix = installRepomix();
  const sandbox = new Sandbox();
  try {
    const [tree, output, config] = ["go", "pack.md", "repomix.json"].map((name) => join(sandbox.root, name)) as [
      string,
      string,
      string,
    ];
    cpSync(realpathSync(run(["go", "env", "GOROOT"], { capture: true }).trim()), tree, { recursive: true });
    const settings = { input: { maxFileSize: MAX_FILE_BYTES }, ignore: { useDefaultPatterns: false } };
    writeFileSync(config, JSON.stringify(settings));
    const { version } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
    const programs: [string, string[]][] = [
      [`tracelet ${version}`, [join(dist, "tracelet.js"), "pack", "-s", String(MAX_FILE_BYTES)]],
      [`repomix ${REPOMIX}`, [repomix, "--config", config, "--style", "markdown"]],
    ];
    const runs = Array.from({ length: rounds }, () =>
      programs.map(([program, args]): Packed => {
        const { out, wall, cpu } = timed([...args, "-o", output], tree, { ...sandbox.env, NO_COLOR: "1" });
        const files = Number(/(?:Files included|Total Files): ([\d,]+)/.exec(out)?.[1]?.replaceAll(",", ""));
        if (!files) throw new Failure(`${program} told no count of files:\n${out.slice(-2000)}`);
        return { program, files, megabytes: statSync(output).size / 1e6, wallSeconds: wall, cpuSeconds: cpu };
      }),
    ).flat();
    return runs.slice(0, programs.length).map((first) => {
      const same = runs.filter(({ program }) => program === first.program);
      const [wallSeconds, cpuSeconds] = [same.map((r) => r.wallSeconds), same.map((r) => r.cpuSeconds)];
      return { ...first, wallSeconds: median(wallSeconds), cpuSeconds: median(cpuSeconds) };
    });
  } finally {
    sandbox.remove();
  }
}

/** The step of `npm run bench`. Its table has other columns than the rest. */
export function pack(): void {
  console.log("\n| Program | Files | Output | CPU time | Wall time |\n|---|---|---|---|---|");
  for (const { program, files, megabytes, cpuSeconds, wallSeconds } of benchPack()) {
    const times = `${cpuSeconds.toFixed(1)} s | ${wallSeconds.toFixed(1)} s`;
    console.log(`| ${program} | ${files.toLocaleString("en")} | ${megabytes.toFixed(0)} MB | ${times} |`);
  }
}
