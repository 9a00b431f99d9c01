import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";

export interface BadRemote {
  url: string;
  requests(): number;
  stop(): void;
}

/** A git remote on loopback that never answers, or that always wants a password. */
export async function badRemote(manner: "silent" | "locked"): Promise<BadRemote> {
  let requests = 0;
  const server = createServer((_, response) => {
    requests++;
    if (manner === "locked") response.writeHead(401, { "www-authenticate": 'Basic realm="git"' }).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/shop.git`,
    requests: () => requests,
    stop(): void {
      server.close();
      server.closeAllConnections();
    },
  };
}
