// Packs dist/tracelet.vsix. It needs the other files in dist/.

import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { type BuildOptions, build } from "esbuild";
import { notices, sourcesOf } from "../scripts/lib/notices.ts";
import { packageProgram, root } from "../scripts/lib/programs.ts";

/** Where each file that goes in as it is comes from. */
export const COPIED: Record<string, string> = {
  "tracelet.wasm": "dist/tracelet.wasm",
  "worker.cjs": "dist/worker.cjs",
  "media/activity.svg": "extension/media/activity.svg",
  "media/icon.png": "extension/media/icon.png",
  "LICENSE.txt": "LICENSE",
  "plugin.js": "dist/plugin.js",
  "tui.js": "dist/tui.js",
  // The walkthrough shows these.
  ...Object.fromEntries(
    ["blame", "blame-light", "blame-high-contrast", "compare", "review", "sessions"].map((name) => [
      `images/${name}.png`,
      `docs/images/${name}.png`,
    ]),
  ),
};

export async function buildExtension(): Promise<void> {
  // The package is made from a folder that holds nothing else, so no list of exclusions can go stale.
  const work = mkdtempSync(join(root, "dist", ".extension-"));
  const stage = join(work, "files");
  try {
    for (const [name, source] of Object.entries(COPIED)) {
      mkdirSync(dirname(join(stage, name)), { recursive: true });
      copyFileSync(join(root, source), join(stage, name));
    }
    const inputs = await Promise.all([
      bundle({
        entryPoints: ["extension/src/extension.ts"],
        outfile: join(stage, "extension.cjs"),
        platform: "node",
        target: "node20",
        mainFields: ["module", "main"],
        external: ["vscode"],
      }),
      bundle({
        entryPoints: ["main.ts", "main.css", "decisions.ts", "decisions.css"].map(
          (name) => `extension/webview/${name}`,
        ),
        outdir: join(stage, "webview"),
        target: "es2022",
        loader: { ".ttf": "dataurl" },
        minify: true,
      }),
    ]);
    const copied = await sourcesOf(["wasm/js/worker.ts", "plugin-shim/src/plugin.ts"]);
    writeFileSync(join(stage, "ThirdPartyNotices.txt"), notices([...inputs.flat(), ...copied]));
    writeFileSync(join(stage, "README.md"), readme());
    const { version } = readJson(join(root, "package.json"));
    const manifest = { ...readJson(join(root, "extension", "manifest.json")), version, files: ["**"] };
    writeFileSync(join(stage, "package.json"), JSON.stringify(manifest, null, 2));

    const packed = join(work, "tracelet.vsix");
    const flags = ["--no-dependencies", "--allow-missing-repository", "--out", packed];
    const [node = "", ...vsce] = packageProgram("@vscode/vsce", "vsce");
    execFileSync(node, [...vsce, "package", ...flags], { cwd: stage, stdio: "pipe" });
    renameSync(packed, join(root, "dist", "tracelet.vsix"));
  } finally {
    rmSync(work, { recursive: true, force: true });
  }
}

function readJson(path: string): Record<string, unknown> {
  return JSON.parse(readFileSync(path, "utf8"));
}

/** Returns the paths of the files that went in. */
async function bundle(options: BuildOptions): Promise<string[]> {
  const { metafile } = await build({ ...options, absWorkingDir: root, bundle: true, metafile: true });
  return Object.keys(metafile.inputs);
}

const SKETCH = `\`\`\`text
                          export async function request(url) {
Retry failed requests ┃     const response = await withRetries(() => fetch(url));
                            return response.json();
                          }
Back off with jitter  ┃   function backoff(attempt) {
4 days ago · coder    ┃     const ceiling = 500 * 2 ** attempt;
✎ edited by a person  ┇     return Math.random() * Math.min(30_000, ceiling);
\`\`\`

For pictures, run **Welcome: Open Walkthrough** and choose **Get Started with AI Blame**.

`;

/** VS Code shows a README's pictures only from a web address: neither packed files nor data URLs. Without one, a sketch stands in. */
export function readme(): string {
  const text = readFileSync(join(root, "extension", "README.md"), "utf8");
  const address = process.env.TRACELET_IMAGES_URL?.replace(/\/$/, "");
  if (address) return text.replaceAll("](../docs/images/", `](${address}/`);
  let pictures = 0;
  return text.replace(/^!\[.*\n\n/gm, () => (pictures++ === 0 ? SKETCH : ""));
}
