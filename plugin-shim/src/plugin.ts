// The package's entry for OpenCode. Version 1 calls only `server`, and version 2 only `setup`.

import { server } from "./v1/hooks.ts";
import { setup } from "./v2/hooks.ts";

export default { id: "tracelet", server, setup };
