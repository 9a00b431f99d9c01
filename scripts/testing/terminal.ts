import { setTimeout as sleep } from "node:timers/promises";
import { type IPty, spawn } from "@lydell/node-pty";
import xterm from "@xterm/headless";
import { until } from "./sandbox.ts";

export const [ENTER, ESCAPE, DOWN, SHIFT_TAB]: [string, string, string, string] = ["\r", "\x1b", "\x1b[B", "\x1b[Z"];

const SIZE = { cols: 160, rows: 60 };

/** A program in a terminal, and the person who reads its screen and types. */
export class Terminal {
  title = "";
  private readonly display = new xterm.Terminal({ ...SIZE, allowProposedApi: true });
  private readonly child: IPty;
  private ended = false;

  constructor([program = "", ...args]: string[], cwd: string, env: Record<string, string>) {
    this.child = spawn(program, args, { ...SIZE, cwd, env: { ...env, TERM: "xterm-256color" } });
    const kill = (): void => this.kill();
    process.once("exit", kill);
    this.child.onExit(() => {
      this.ended = true;
      process.off("exit", kill);
    });
    this.child.onData((data) => this.display.write(data));
    // The program asks the terminal what it can do.
    this.display.onData((answer) => this.child.write(answer));
    this.display.onTitleChange((title) => {
      this.title = title;
    });
  }

  get screen(): string {
    const { active } = this.display.buffer;
    const rows = Array.from({ length: SIZE.rows }, (_, row) => active.getLine(active.baseY + row));
    return rows.map((line) => line?.translateToString(true) ?? "").join("\n");
  }

  /** Waits until something holds, and has held for some time. A failure shows the screen. */
  async until(what: string, holds: () => boolean, steadyMs = 0): Promise<void> {
    let since = Date.now();
    await until(what, () => {
      if (holds()) return Date.now() - since >= steadyMs;
      if (this.ended) throw new Error(`it ended before ${what}`);
      since = Date.now();
      return false;
    }).catch((cause: Error) => {
      throw new Error(`${cause.message}:\n${this.screen}`);
    });
  }

  /** Waits for a part of the screen, and returns its text. */
  async shows(part: RegExp): Promise<string> {
    let text: string | undefined;
    await this.until(String(part), () => {
      text = this.screen.match(part)?.[0];
      return text !== undefined;
    });
    return text ?? "";
  }

  /** Keys that come with no pause would count as pasted text. */
  async press(...keys: string[]): Promise<void> {
    for (const key of keys) {
      await sleep(150);
      this.child.write(key);
    }
  }

  /** Presses a key that changes or removes a part of the screen. A change elsewhere is no sign that it was taken. */
  async choose(part: RegExp, key: string): Promise<void> {
    await sleep(150);
    const before = await this.shows(part);
    this.child.write(key);
    // A frame can be seen half drawn.
    await this.until("the key to be taken", () => this.screen.match(part)?.[0] !== before, 100);
  }

  /** Presses a key that steps through settings, until the part of the screen that names them has some words. */
  async stepTo(words: string, part: RegExp, key: string): Promise<void> {
    while (!(await this.shows(part)).includes(words)) await this.choose(part, key);
  }

  async enter(line: string): Promise<void> {
    const count = (): number => this.screen.split(line).length;
    const before = count();
    await this.press(line);
    await this.until(`the echo of "${line}"`, () => count() > before);
    await this.press(ENTER);
  }

  async quit(command: string): Promise<void> {
    await this.enter(command);
    await this.until("its end", () => this.ended);
  }

  kill(): void {
    if (!this.ended) process.kill(-this.child.pid, "SIGKILL");
  }
}
