import type { ScriptedModel } from "../scripted-model.ts";
import { DOWN, ENTER, ESCAPE, type Terminal } from "../terminal.ts";
import { OPTIONS, type Player, type Request } from "./player.ts";

/** How an agent's own interface is read and worked. */
export interface Interface {
  idle(): boolean;
  /** Keys that enter plan mode, or leave it if the agent has not. */
  setMode(plan: boolean): Promise<void>;
  /** Text that stays the same until a dialog is answered. Permission prompts follow each other, so theirs must differ. */
  dialogs: Record<Request["kind"], RegExp>;
  /** The key that accepts a plan and goes no further. */
  closePlan: string;
  interrupt: string[];
  quit: string;
}

/** A box at the screen's left edge, from its top to some words. */
export const boxed = (words: string): RegExp => new RegExp(`^╭.*\\n(?:│.*\\n)*│.*${words}`, "m");

const HIGHLIGHTED = new RegExp(`[❯●][ \\d.]+(?:${OPTIONS.join("|")})`);

export type Conversing = Pick<Player, "prompt" | "request" | "interrupt" | "end">;

export function inTerminal(terminal: Terminal, model: ScriptedModel, face: Interface): Conversing {
  const shown = (kind: Request["kind"]): boolean => face.dialogs[kind].test(terminal.screen);
  const answer = (kind: Request["kind"], key: string): Promise<void> => terminal.choose(face.dialogs[kind], key);
  return {
    async prompt(text, steps, mode) {
      await face.setMode(mode === "plan");
      const left = model.script(text, steps);
      await terminal.enter(text);
      await terminal.until("the turn's end", () => left.length === 0 && face.idle(), 400);
    },
    async request() {
      if (shown("question")) {
        const choose = (label: string): Promise<void> =>
          terminal.stepTo(label, HIGHLIGHTED, DOWN).then(() => answer("question", ENTER));
        return { kind: "question", choose };
      }
      if (shown("plan")) return { kind: "plan", close: () => answer("plan", face.closePlan) };
      if (!shown("permission")) return undefined;
      return { kind: "permission", allow: () => answer("permission", ENTER), deny: () => answer("permission", ESCAPE) };
    },
    interrupt: () => terminal.press(...face.interrupt),
    end: () => terminal.quit(face.quit),
  };
}
