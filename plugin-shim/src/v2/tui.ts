// The package's entry for OpenCode 2's terminal interface, the only part of it that can show a toast.

import { CHANNEL, type TerminalContext } from "./api.ts";

const SHOWN_MS = 15_000;

function setup({ client, ui }: TerminalContext): () => void {
  return client.rpc(CHANNEL).events.on("notice", ({ data: { message } }) => {
    ui.toast.show({ title: "Tracelet", message, variant: "warning", duration: SHOWN_MS });
  });
}

export default { id: "tracelet", setup };
