// Usage: npm run build [-- TARGET...]

import { runSteps } from "./lib/programs.ts";
import { targets } from "./lib/targets.ts";

await runSteps(targets, () => true);
