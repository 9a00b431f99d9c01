// Usage: npm start
//
// Builds Tracelet, has real OpenCode work on a sample repository, and shows who wrote what.

import { rmSync } from "node:fs";
import { join, relative } from "node:path";
import { Failure, root, run } from "./lib/programs.ts";
import { Sandbox } from "./testing/sandbox.ts";
import { STORY_FILE, tellStory } from "./testing/story.ts";

const sample = join(root, ".cache", "sample");
const command = join(root, "dist", "tracelet.js");

async function makeSample(): Promise<void> {
  rmSync(sample, { recursive: true, force: true });
  const sandbox = new Sandbox();
  try {
    await tellStory(sandbox, { dir: sample, narrate: (who, what) => console.log(`  ${who.padEnd(7)} ${what}`) });
  } finally {
    sandbox.remove();
  }
}

try {
  run([process.execPath, join("scripts", "run.js"), "build"]);
  const folder = relative(root, sample);
  console.log(`\nOpenCode 2 is working in ${folder}, against a scripted model:\n`);
  await makeSample();

  console.log(`\n$ tracelet blame ${STORY_FILE}\n`);
  run([process.execPath, command, "blame", join(sample, STORY_FILE)]);
  console.log(`
To see it in VS Code, run these and press AI Blame in the editor's title bar:

  code --install-extension ${join("dist", "tracelet.vsix")}
  code ${folder} ${join(folder, STORY_FILE)}

To read the conversation behind a line:

  node ${relative(root, command)} why ${join(folder, STORY_FILE)}:9

To trace your own work:

  node ${relative(root, command)} install
`);
} catch (cause) {
  console.error(cause instanceof Failure ? cause.message : cause);
  process.exitCode = 1;
}
