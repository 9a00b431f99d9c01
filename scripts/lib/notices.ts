// The licences of the code that ships inside Tracelet's own files.

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { forNode, plainGo } from "./bundle.ts";
import { goEnvFor, SYSTEMS } from "./native.ts";
import { root, run } from "./programs.ts";

/** The files that the bundles of these entry points hold. */
export async function sourcesOf(entryPoints: string[]): Promise<string[]> {
  const options = { ...forNode, entryPoints, format: "esm", outdir: "dist" } as const;
  return Object.keys((await build({ ...options, write: false, metafile: true })).metafile.inputs);
}

/** The licence of each npm package that was bundled, and of Go and each Go module in the module or a native build. */
export function notices(inputs: string[]): string {
  const folders = new Set(inputs.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []));
  const packages = [...folders].sort().map((path) => {
    const { name, version } = JSON.parse(readFileSync(join(root, path, "package.json"), "utf8"));
    return notice(`${name} ${version}`, join(root, path));
  });
  const go = (env: Record<string, string>, ...args: string[]): string[] =>
    run(["go", ...args], { capture: true, env }).split(/\r?\n/);
  const format = "{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}}\t{{.Dir}}{{end}}{{end}}";
  const linked = [
    go({ ...plainGo, GOOS: "wasip1", GOARCH: "wasm" }, "list", "-deps", "-f", format, "./wasm/guest"),
    ...SYSTEMS.map((system) => go(goEnvFor(system), "list", "-deps", "-f", format, "./core/cmd/tracelet")),
  ];
  const modules = [...new Set(linked.flat())].filter(Boolean).sort();
  const [version = "", goRoot = ""] = go(plainGo, "env", "GOVERSION", "GOROOT");
  // Some distributions move Go's licence out of its folder. Those of golang.org/x have the same words.
  const goFolder = existsSync(join(goRoot, "LICENSE")) ? goRoot : join(goRoot, "src/vendor/golang.org/x/net");
  const ofModules = modules.map((line) => notice(...(line.split("\t") as [string, string])));
  return [...packages, notice(version, goFolder), ...ofModules].join("\n\n");
}

function notice(name: string, folder: string): string {
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|copying|notice|patents)/i.test(file));
  if (files.length === 0) throw new Error(`${name} has no licence file in ${folder}`);
  return [`===== ${name} =====`, ...files.map((file) => readFileSync(join(folder, file), "utf8"))].join("\n\n");
}
