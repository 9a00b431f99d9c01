// What `npm run build` puts in dist/.

import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { BuildOptions } from "esbuild";
import { buildExtension, COPIED, readme } from "../../extension/build.ts";
import { buildModule, bundle } from "./bundle.ts";
import { buildNatives } from "./native.ts";
import { notices, sourcesOf } from "./notices.ts";
import { root } from "./programs.ts";

/**
 * The bin is an ES module with a CommonJS body. Importing node:fs would load
 * all its streams and promises, and every import would load before the first
 * line runs; `require` loads only what the command at hand uses.
 */
const quickStart: BuildOptions = {
  format: "cjs",
  define: { "import.meta.url": "bundleUrl" },
  banner: {
    js: [
      'import { createRequire } from "node:module";',
      "const bundleUrl = import.meta.url;",
      "const require = createRequire(bundleUrl);",
    ].join("\n"),
  },
};

/** Packing takes seconds, so it is skipped while everything that goes in has the same digest. */
async function extension(): Promise<void> {
  const sources = ["extension", "wasm/js", "wasm/hosts", "wasm/command"].flatMap((folder) =>
    readdirSync(join(root, folder), { recursive: true, encoding: "utf8" }).map((name) => join(folder, name)),
  );
  const inputs = [...sources.sort(), ...Object.values(COPIED), "package.json", "package-lock.json"];
  const digest = (): string => {
    const hash = createHash("sha256").update(readme()); // It depends on the environment too.
    for (const name of [...inputs, "dist/tracelet.vsix"]) {
      const path = join(root, name);
      if (statSync(path, { throwIfNoEntry: false })?.isFile()) hash.update(name).update(readFileSync(path));
    }
    return hash.digest("hex");
  };
  const stamp = join(root, ".cache", "extension.sha256");
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === digest()) return;
  await buildExtension();
  writeFileSync(stamp, digest());
}

export const targets: Record<string, () => unknown> = {
  wasm: () => buildModule("./wasm/guest", join("dist", "tracelet.wasm")),
  native: buildNatives,
  js: () =>
    Promise.all([
      bundle("wasm/command/bin.ts", "dist/tracelet.js", quickStart),
      bundle("wasm/js/worker.ts", "dist/worker.cjs", { format: "cjs" }),
      bundle("wasm/command/mcp.ts", "dist/mcp.js", { format: "esm" }),
    ]),
  plugin: () =>
    Promise.all([
      bundle("plugin-shim/src/plugin.ts", "dist/plugin.js", { format: "esm" }),
      bundle("plugin-shim/src/v2/tui.ts", "dist/tui.js", { format: "esm" }),
    ]),
  async notices() {
    const sources = await sourcesOf([
      "wasm/command/bin.ts",
      "wasm/js/worker.ts",
      "wasm/command/mcp.ts",
      "plugin-shim/src/plugin.ts",
    ]);
    mkdirSync(join(root, "dist"), { recursive: true });
    writeFileSync(join(root, "dist", "ThirdPartyNotices.txt"), notices(sources));
  },
  extension,
};
