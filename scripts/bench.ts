// Usage: npm run bench [-- STEP...]
//
// Runs Tracelet and plain git in turn, and prints a Markdown table of the ratios of their medians.

import { blame, clone, commands } from "./bench/blame.ts";
import { capture } from "./bench/capture.ts";
import { disk, memory, scale } from "./bench/growth.ts";
import { hooks } from "./bench/hooks.ts";
import { importing } from "./bench/import.ts";
import { pack } from "./bench/pack.ts";
import { buildRuntimes, RUNTIMES } from "./bench/runtimes.ts";
import { stats } from "./bench/stats.ts";
import { tenfold } from "./bench/tenfold.ts";
import { runSteps } from "./lib/programs.ts";

await buildRuntimes();
console.log(`| Work | ${RUNTIMES.join(" | ")} |\n|---|${"---|".repeat(RUNTIMES.length)}`);
await runSteps(
  { capture, disk, blame, commands, scale, memory, clone, pack, hooks, stats, tenfold, import: importing },
  () => false,
);
