import { dirname, join, normalize } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { projectRoot, Sandbox } from "../../scripts/testing/sandbox.ts";
import { Client } from "../../wasm/js/client.ts";
import { windowsDir } from "./windows-dir.ts";

test("it agrees with the core in a repository, a linked work tree and a submodule", async () => {
  const [sandbox, dist] = [new Sandbox(), join(projectRoot, "dist")];
  const client = new Client({ module: join(dist, "tracelet.wasm"), worker: join(dist, "worker.cjs") });
  onTestFinished(() => client.close().then(() => sandbox.remove()));
  const [main, library] = [sandbox.repository({ "src/a.py": "" }), sandbox.repository({ "a.py": "" })];
  main.git("worktree", "add", "--quiet", "../linked");
  main.git("-c", "protocol.file.allow=always", "submodule", "add", library.dir, "lib");
  for (const file of ["src/a.py", "../linked/src/a.py", "lib/a.py"].map((name) => main.path(name))) {
    expect(await windowsDir(file)).toBe(normalize((await client.call("status", { dir: dirname(file) })).windows_dir));
  }
});
