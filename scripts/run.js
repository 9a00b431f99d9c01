// Usage: node scripts/run.js NAME [ARG...]
//
// Installs the development packages if need be, then runs scripts/NAME.ts,
// which finds its arguments in process.argv.slice(2). This file is JavaScript
// and imports no package up front, because it runs on a fresh clone in Node 20.

import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

const root = dirname(dirname(fileURLToPath(import.meta.url)));

function manifest(...folder) {
  const file = join(root, ...folder, "package.json");
  return existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : {};
}

function install() {
  const locked = JSON.parse(readFileSync(join(root, "package-lock.json"), "utf8")).packages;
  const { dependencies, devDependencies } = manifest();
  const current = (name) => manifest("node_modules", name).version === locked[`node_modules/${name}`]?.version;
  if (Object.keys({ ...dependencies, ...devDependencies }).every(current)) return;
  // Each flag overrules a setting of the user's, or one inherited from the npm that started this script.
  const command = [
    "npm install --no-save --ignore-scripts --include=dev --include=optional --package-lock --install-strategy=hoisted",
    "--no-global --location=project --no-dry-run --no-package-lock-only --no-engine-strict",
  ].join(" ");
  // On Windows npm is a batch file, which only a shell can start. Stdout may be that of `npm pack`.
  const { status } = spawnSync(command, { cwd: root, stdio: ["ignore", 2, 2], shell: true });
  if (status !== 0) process.exit(status ?? 1);
}

async function compile(entry, outfile) {
  const esbuild = await import("esbuild");
  const keepLocations = {
    name: "give each source file its own import.meta.url",
    setup(build) {
      build.onLoad({ filter: /\.ts$/ }, async ({ path }) => {
        const define = { "import.meta.url": JSON.stringify(pathToFileURL(path).href) };
        return { contents: (await esbuild.transform(readFileSync(path), { loader: "ts", define })).code };
      });
    },
  };
  await esbuild.build({
    entryPoints: [entry],
    outfile,
    bundle: true,
    packages: "external",
    platform: "node",
    format: "esm",
    plugins: [keepLocations],
  });
}

const [name, ...args] = process.argv.slice(2);
const entry = join(root, "scripts", `${name}.ts`);
if (!existsSync(entry)) {
  console.error("usage: node scripts/run.js NAME [ARG...], where scripts/NAME.ts exists");
  process.exit(2);
}
// For a global install from git, npm would report success and leave a link to its clone, which it then deletes.
if (process.env._PACOTE_NO_PREPARE_ && process.env.npm_config_global === "true") {
  console.error("npm cannot install a git URL globally. Run `npm pack URL`, and install the .tgz file that it makes.");
  process.exit(1);
}
install();
const compiled = join(root, ".cache", "scripts", `${name}-${process.pid}.mjs`);
process.on("exit", () => rmSync(compiled, { force: true }));
await compile(entry, compiled);
process.argv = [process.execPath, entry, ...args];
await import(pathToFileURL(compiled).href);
