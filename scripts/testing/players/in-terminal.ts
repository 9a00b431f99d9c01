import type { ScriptedModel } from "../scripted-model.ts";
import { DOWN, ENTER, ESCAPE, type Terminal } from "../terminal.ts";
import { OPTIONS, type Player, type Request } from "./player.ts";

/** How an agent's own interface is read and worked. */
export interface Interface {
  idle(): boolean;
  /** Keys that enter plan mode, or leave it if the agent has not. */
  setMode(plan: boolean): Promise<void>;
  /** The words by which each dialog is known. */
  dialogs: Record<Request["kind"], RegExp>;
  /** The key that accepts a plan and goes no further. */
  closePlan: string;
  interrupt: string[];
  quit: string;
}

export type Conversing = Pick<Player, "prompt" | "request" | "interrupt" | "end">;

export function inTerminal(terminal: Terminal, model: ScriptedModel, face: Interface): Conversing {
  const shown = (kind: Request["kind"]): boolean => face.dialogs[kind].test(terminal.screen);
  async function answer(kind: Request["kind"], ...keys: string[]): Promise<void> {
    await terminal.choose(...keys);
    // The next dialog may look the same, so a moment without one is not required.
    await terminal.until("the dialog to close", () => !shown(kind), 0, 1500).catch(() => undefined);
  }
  return {
    async prompt(text, steps, mode) {
      await face.setMode(mode === "plan");
      const before = model.requests.length;
      model.script(text, steps);
      await terminal.enter(text);
      await terminal.until("the turn's end", () => model.requests.length > before && face.idle(), 400);
    },
    async request() {
      if (shown("question")) {
        const keys = (label: string): string[] => [...Array(OPTIONS.indexOf(label)).fill(DOWN), ENTER];
        return { kind: "question", choose: (label) => answer("question", ...keys(label)) };
      }
      if (shown("plan")) return { kind: "plan", close: () => answer("plan", face.closePlan) };
      if (!shown("permission")) return undefined;
      return { kind: "permission", allow: () => answer("permission", ENTER), deny: () => answer("permission", ESCAPE) };
    },
    interrupt: () => terminal.press(...face.interrupt),
    end: () => terminal.quit(face.quit),
  };
}
