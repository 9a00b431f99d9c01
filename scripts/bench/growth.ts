// What grows with use: time after many tasklets, memory after many calls, and the store on disk.

import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { blameOnce } from "./blame.ts";
import { withAgent } from "./capture.ts";
import { inTurn, row } from "./measure.ts";
import { crowded, HOT, history } from "./repositories.ts";
import { nativeCommand, Server } from "./runtimes.ts";

export async function scale(): Promise<void> {
  const [many, few] = [await crowded(50_000), await history(500)];
  for (const work of ["Edit tool", "Warm blame"]) {
    await row(`${work} after 50,000 tasklets, against 500`, (runtime) =>
      withAgent(runtime, many, (agent, server) =>
        withAgent(runtime, few, (otherAgent, otherServer) =>
          work === "Edit tool"
            ? inTurn(
                () => agent.change(HOT, "edit"),
                () => otherAgent.change(HOT, "edit"),
                15,
                10,
              )
            : inTurn(
                () => blameOnce(server, many),
                () => blameOnce(otherServer, few),
                15,
                10,
              ),
        ),
      ),
    );
  }
}

/** One call in ten records, and the rest blame after a keystroke. A Node without the module is sent the same files. */
export async function memory(): Promise<void> {
  const repo = await history(500);
  const sizes: string[] = [];
  const rss = async (server: Server): Promise<number> => (await server.call("version", {})).rss / 2 ** 20;
  await Server.with("bare Node", (bare) =>
    withAgent("Node", repo, async (agent, server) => {
      for (let calls = 20; calls <= 10_000; calls += 20) {
        await agent.change("src/net/http/cookie.go", "edit");
        for (let key = 0; key < 18; key++) {
          const text = `${repo.read(HOT)}// ${calls + key}\n`;
          await blameOnce(server, repo, text);
          await bare.call("blame", { dir: repo.dir, path: HOT, contents: Buffer.from(text).toString("base64") });
        }
        if (calls % 2500 > 0) continue;
        const [whole, own] = [await rss(server), await rss(bare)];
        sizes.push(`${(whole - own).toFixed(0)} of ${whole.toFixed(0)}`);
      }
    }),
  );
  repo.git("checkout", "--quiet", "--", ".");
  console.log(`| Memory that the module adds, after each 2,500 calls | ${sizes.join(", ")} MB | | | |`);
}

export async function disk(): Promise<void> {
  const tasklets = 5000;
  const repo = await history(tasklets);
  repo.run([...nativeCommand, "gc"]);
  const store = join(repo.dir, ".git", "tracelet");
  const names = readdirSync(store, { recursive: true, encoding: "utf8" });
  const bytes = names.reduce((sum, name) => sum + statSync(join(store, name)).blocks * 512, 0);
  console.log(`| Disk for each of 5,000 tasklets, text included | | | | ${(bytes / tasklets / 1000).toFixed(1)} KB |`);
}
