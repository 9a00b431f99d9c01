// The protocol between the module and its hosts. The other side of it, with
// the layout of each message, is wasm/internal/abi/abi.go.

import { type BigIntStats, constants } from "node:fs";

/** The operations of the import "request", in the order of their numbers. */
export const operations = [
  "open",
  "close",
  "size",
  "truncate",
  "stat",
  "lstatAll",
  "readDir",
  "mkdirAll",
  "rename",
  "remove",
  "readlink",
  "realpath",
  "setModTime",
  "run",
  "getenv",
  "now",
  "utcOffset",
  "sleep",
  "pid",
  "alive",
  "sync",
] as const;

export type Handlers = Record<(typeof operations)[number], (request: Reader, reply: Writer) => void>;

/** A path or an argument. It is a Buffer only when it is not UTF-8. */
export type Name = string | Buffer;

const { O_WRONLY, O_RDWR, O_CREAT, O_EXCL, O_TRUNC, O_APPEND } = constants;
const openFlags = [O_WRONLY, O_RDWR, O_CREAT, O_EXCL, O_TRUNC, O_APPEND];

/** The errors that the core tells apart, by their `code`. */
const causes: Record<string, number> = {
  ENOENT: 1,
  ENOTDIR: 1,
  ENOTEMPTY: 2,
  EEXIST: 3,
  EACCES: 4,
  EPERM: 4,
  NO_PROGRAM: 5,
  TIMEOUT: 6,
};

/** Go's fs.FileMode type bits, by the top four bits of st_mode. */
const fileTypes: Record<number, number> = {
  1: 0x0200_0000, // A named pipe.
  2: 0x0420_0000, // A character device.
  4: 0x8000_0000, // A folder.
  6: 0x0400_0000, // A block device.
  10: 0x0800_0000, // A symbolic link.
  12: 0x0100_0000, // A socket.
};

/** The `code` of a system error, or "" for anything else. */
export function codeOf(error: unknown): string {
  return String((error as NodeJS.ErrnoException | undefined)?.code ?? "");
}

/** Takes values from the front of a message. */
export class Reader {
  readonly #message: Buffer;
  #at = 0;

  constructor(message: Buffer) {
    this.#message = message;
  }

  #advance(size: number): number {
    this.#at += size;
    return this.#at - size;
  }

  uint(): number {
    return this.#message.readUInt32LE(this.#advance(4));
  }

  int(): bigint {
    return this.#message.readBigInt64LE(this.#advance(8));
  }

  /** The result is a view of linear memory, good until the import returns. */
  bytes(): Buffer {
    const start = this.#advance(this.uint());
    return this.#message.subarray(start, this.#at);
  }

  name(): Name {
    const start = this.#advance(this.uint());
    const text = this.#message.toString("utf8", start, this.#at);
    if (!text.includes("\ufffd")) return text;
    const bytes = Buffer.from(this.#message.subarray(start, this.#at));
    return bytes.equals(Buffer.from(text)) ? text : bytes;
  }

  names(): Name[] {
    return Array.from({ length: this.uint() }, () => this.name());
  }

  flags(): number {
    const bits = this.uint();
    return openFlags.reduce((flags, flag, i) => (bits & (1 << i) ? flags | flag : flags), 0);
  }
}

const usualSize = 1 << 16;

/** Builds one message after another in the same buffer. */
export class Writer {
  #buffer = Buffer.allocUnsafe(usualSize);
  #view = viewOf(this.#buffer);
  size = 0;

  /** Starts a new message, and lets go of the room that a large one took. */
  reset(): this {
    this.size = 0;
    if (this.#buffer.length > 16 * usualSize) this.#resize(usualSize);
    return this;
  }

  #resize(capacity: number): void {
    const buffer = Buffer.allocUnsafe(capacity);
    this.#buffer.copy(buffer, 0, 0, this.size);
    this.#buffer = buffer;
    this.#view = viewOf(buffer);
  }

  /** It may replace the buffer, so call it before touching that. */
  #reserve(size: number): number {
    if (this.size + size > this.#buffer.length) this.#resize(2 * this.size + size + usualSize);
    this.size += size;
    return this.size - size;
  }

  message(): Buffer {
    return this.#buffer.subarray(0, this.size);
  }

  uint(value: number): this {
    const at = this.#reserve(4);
    this.#view.setUint32(at, value, true);
    return this;
  }

  int(value: number | bigint): this {
    const at = this.#reserve(8);
    this.#view.setBigInt64(at, BigInt(value), true);
    return this;
  }

  bytes(value: string | Uint8Array): this {
    const size = Buffer.byteLength(value);
    const at = this.uint(size).#reserve(size);
    if (typeof value === "string") this.#buffer.write(value, at);
    else this.#buffer.set(value, at);
    return this;
  }

  info(stats: BigIntStats | undefined): this {
    if (!stats) return this.uint(0);
    const mode = Number(stats.mode);
    this.uint(1).uint((fileTypes[mode >> 12] ?? 0) + (mode & 0o777));
    return this.int(stats.size).int(stats.mtimeNs).int(stats.ctimeNs).int(stats.ino);
  }

  cause(error: unknown): this {
    const message = error instanceof Error ? error.message : String(error);
    // Of "ENOSPC: no space left on device, write '/x'" the module lacks only the middle.
    return this.uint(causes[codeOf(error)] ?? 0).bytes(/^E[A-Z]+: ([^,]+)/.exec(message)?.[1] ?? message);
  }
}

function viewOf(buffer: Buffer): DataView {
  return new DataView(buffer.buffer, buffer.byteOffset, buffer.length);
}
