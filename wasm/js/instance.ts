// The loader: one instance of the module with its imports, in Node or Bun.

import { closeSync, readSync, writeSync } from "node:fs";
import { type Handlers, type Name, operations, Reader, Writer } from "./abi.ts";
import { fileHandlers } from "./files.ts";
import { uninterrupted } from "./interrupted.ts";
import { systemHandlers } from "./system.ts";
import { wasiImports } from "./wasi.ts";

/** The standard streams. Both calls block, and return how many bytes they moved. */
export interface Streams {
  read(into: Uint8Array): number;
  write(descriptor: number, from: Uint8Array): number;
}

/** A command line, as core/cli takes it. */
export interface Invocation {
  args: Name[];
  dir: Name;
  terminal: boolean;
  width: number;
  interactive: boolean;
  watched: boolean;
  self?: string[];
}

interface Exports {
  memory: WebAssembly.Memory;
  _initialize(): void;
  call(size: number): void;
  command(size: number): number;
}

/** The module stopped in the middle of an export. Its instance must not be used again. */
export class Trap extends Error {
  /** What Go's runtime printed, which starts with the cause. */
  readonly output: string;

  constructor(cause: unknown, output: string) {
    const reason = /^(?:panic|fatal error): .*/m.exec(output)?.[0] ?? (cause instanceof Error ? cause.message : cause);
    super(`the core stopped: ${reason}`, { cause });
    this.output = output;
  }
}

const lastStream = 2;
const outputLimit = 1 << 14;

export class Instance {
  readonly #exports: Exports;
  readonly #open = new Set<number>();
  /** The message that the module will take next. */
  readonly #held = new Writer();
  #answer = "";
  #output = "";
  #view: DataView = new DataView(new ArrayBuffer(0));

  constructor(module: WebAssembly.Module, streams: Streams) {
    const print = (bytes: Uint8Array): void => {
      if (this.#output.length < outputLimit) this.#output += Buffer.from(bytes).toString();
    };
    const imports = {
      tracelet: this.#imports(streams),
      wasi_snapshot_preview1: wasiImports(() => this.#memory(), print),
    };
    this.#exports = new WebAssembly.Instance(module, imports).exports as unknown as Exports;
    this.#enter(() => this.#exports._initialize());
  }

  /** The size of linear memory in bytes. It never shrinks. */
  get memorySize(): number {
    return this.#exports.memory.buffer.byteLength;
  }

  /** Runs a method, JSON in and out. It throws a Trap. */
  call(method: string, params: string): string {
    this.#held.reset().bytes(method).bytes(params);
    this.#enter(() => this.#exports.call(this.#held.size));
    return this.#answer;
  }

  /** Runs a command and returns its exit status. It throws a Trap. */
  command({ args, dir, terminal, width, interactive, watched, self = [] }: Invocation): number {
    this.#held.reset().uint(args.length);
    for (const arg of args) this.#held.bytes(arg);
    this.#held.bytes(dir).uint(Number(terminal)).uint(width).uint(Number(interactive)).uint(Number(watched));
    this.#held.uint(self.length);
    for (const word of self) this.#held.bytes(word);
    return this.#enter(() => this.#exports.command(this.#held.size));
  }

  /** Closes the files that the module holds open. */
  dispose(): void {
    for (const descriptor of this.#open) closeSync(descriptor);
    this.#open.clear();
  }

  #enter<T>(exported: () => T): T {
    this.#output = "";
    try {
      return exported();
    } catch (cause) {
      throw new Trap(cause, this.#output);
    }
  }

  #memory(): DataView {
    // Growth replaces the buffer, and leaves the old one empty.
    if (this.#view.buffer.byteLength === 0) this.#view = new DataView(this.#exports.memory.buffer);
    return this.#view;
  }

  #imports(streams: Streams): WebAssembly.ModuleImports {
    const held = this.#held;
    const handlers: Handlers = { ...fileHandlers(this.#open), ...systemHandlers };
    const table = operations.map((name) => handlers[name]);
    // A pointer arrives signed, so one above 2 GB is negative.
    const bytes = (pointer: number, size: number): Buffer => Buffer.from(this.#memory().buffer, pointer >>> 0, size);
    const attempt = (work: () => number): number => {
      try {
        return work();
      } catch (error) {
        return -held.reset().cause(error).size;
      }
    };
    return {
      request: (op: number, pointer: number, size: number): number =>
        attempt(() => {
          const handler = table[op];
          if (!handler) throw new Error(`this host is older than the module: it has no operation ${op}`);
          const handle = (): void => handler(new Reader(bytes(pointer, size)), held.reset());
          // A program may have done its work by the time that waiting for it fails.
          if (operations[op] === "run") handle();
          else uninterrupted(handle);
          return held.size;
        }),
      take: (pointer: number): void => bytes(pointer, held.size).set(held.message()),
      give: (pointer: number, size: number): void => {
        this.#answer = bytes(pointer, size).toString();
      },
      read: (handle: number, pointer: number, size: number, offset: number): number =>
        attempt(() => {
          const into = bytes(pointer, size);
          if (handle <= lastStream) return streams.read(into);
          return uninterrupted(() => readSync(handle, into, 0, size, offset < 0 ? null : offset));
        }),
      write: (handle: number, pointer: number, size: number, offset: number): number =>
        attempt(() => {
          const from = bytes(pointer, size);
          if (handle <= lastStream) return streams.write(handle, from);
          return uninterrupted(() => writeSync(handle, from, 0, size, offset < 0 ? null : offset));
        }),
    };
  }
}
