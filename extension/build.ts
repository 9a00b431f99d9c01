// Packs dist/tracelet.vsix. It needs dist/tracelet.wasm and dist/worker.cjs.

import { execFileSync } from "node:child_process";
import {
  copyFileSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { type BuildOptions, build } from "esbuild";
import { packageProgram, root } from "../scripts/lib/programs.ts";

/** Where each file that goes in as it is comes from. */
const COPIED: Record<string, string> = {
  "tracelet.wasm": "dist/tracelet.wasm",
  "worker.cjs": "dist/worker.cjs",
  "media/activity.svg": "extension/media/activity.svg",
  "media/icon.png": "extension/media/icon.png",
  "README.md": "extension/README.md",
  "LICENSE.txt": "LICENSE",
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
        external: ["vscode"],
      }),
      bundle({
        entryPoints: ["extension/webview/main.ts", "extension/webview/main.css"],
        outdir: join(stage, "webview"),
        target: "es2022",
        loader: { ".ttf": "dataurl" },
        minify: true,
      }),
    ]);
    writeFileSync(join(stage, "ThirdPartyNotices.txt"), notices(inputs.flat()));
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

/** The licence of each npm package that was bundled. */
function notices(inputs: string[]): string {
  const folders = new Set(inputs.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []));
  const sections = [...folders].sort().flatMap((path) => {
    const folder = join(root, path);
    const { name, version } = readJson(join(folder, "package.json"));
    const licences = readdirSync(folder).filter((file) => /^licen[cs]e/i.test(file));
    return [`===== ${name} ${version} =====`, ...licences.map((file) => readFileSync(join(folder, file), "utf8"))];
  });
  return sections.join("\n\n");
}
