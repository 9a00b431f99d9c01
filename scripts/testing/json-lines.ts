import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { until } from "./sandbox.ts";
import type { ScriptedModel } from "./scripted-model.ts";

/** The model refuses to be a proxy, so a request meant for another host ends on loopback. */
export function loopbackOnly({ url }: ScriptedModel): Record<string, string> {
  return { HTTP_PROXY: url, HTTPS_PROXY: url, NO_PROXY: "127.0.0.1,localhost" };
}

/** A program that reads and writes one JSON object a line. */
export class JsonLines<Message> {
  private readonly child: ChildProcessWithoutNullStreams;
  /** The messages that nobody has taken. */
  readonly unread: Message[] = [];
  private readonly closed: Promise<unknown>;
  private errors = "";

  constructor(program: string, args: string[], cwd: string, env: Record<string, string>) {
    const child = spawn(program, args, { cwd, env });
    const kill = (): boolean => child.kill("SIGKILL");
    process.once("exit", kill);
    this.closed = once(child, "exit").finally(() => process.off("exit", kill));
    createInterface(child.stdout).on("line", (line) => this.unread.push(JSON.parse(line)));
    child.stderr.setEncoding("utf8").on("data", (text: string) => {
      this.errors += text;
    });
    this.child = child;
  }

  send(message: object): void {
    this.child.stdin.write(`${JSON.stringify(message)}\n`);
  }

  /** Waits for the oldest message of a kind that has not been taken yet. */
  take(what: string, wanted: (message: Message) => boolean): Promise<NonNullable<Message>> {
    return until(what, () => {
      const message = this.poll(wanted);
      if (!message && this.child.exitCode !== null) throw new Error(`it ended before ${what}:\n${this.errors}`);
      return message;
    });
  }

  /** As `take`, without waiting. */
  poll(wanted: (message: Message) => boolean): Message | undefined {
    const index = this.unread.findIndex(wanted);
    return index < 0 ? undefined : this.unread.splice(index, 1)[0];
  }

  /** Closes its input, and waits for it to end. */
  async end(): Promise<void> {
    this.child.stdin.end();
    await this.closed;
  }
}
