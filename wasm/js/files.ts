// The port's file system, on node:fs.

import {
  type BigIntStats,
  closeSync,
  fstatSync,
  fsyncSync,
  ftruncateSync,
  lstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  readlinkSync,
  realpathSync,
  renameSync,
  rmdirSync,
  statSync,
  unlinkSync,
  utimesSync,
} from "node:fs";
import { posix } from "node:path";
import { codeOf, type Handlers, type Name } from "./abi.ts";
import { uninterrupted } from "./interrupted.ts";
import { toCorePath } from "./paths.ts";
import { whenFree } from "./windows.ts";

/** The handlers for files. A handle is a descriptor, and is in `open` until it is closed. */
export function fileHandlers(open: Set<number>) {
  return {
    open(request, reply): void {
      const descriptor = openSync(request.name(), request.flags(), request.uint());
      open.add(descriptor);
      reply.uint(descriptor);
    },
    close(request): void {
      const descriptor = request.uint();
      if (open.delete(descriptor)) closeSync(descriptor);
    },
    size: (request, reply) => reply.int(fstatSync(request.uint()).size),
    truncate: (request) => ftruncateSync(request.uint(), Number(request.int())),
    stat: (request, reply) => reply.info(statSync(request.name(), { bigint: true })),
    lstatAll(request, reply): void {
      for (let count = request.uint(); count > 0; count--) reply.info(describe(request.name()));
    },
    readDir(request, reply): void {
      const folder = request.name();
      const prefix = Buffer.concat([Buffer.from(folder), Buffer.from("/")]);
      const names = readdirSync(folder, "buffer");
      reply.uint(names.length);
      for (const name of names) reply.bytes(name).info(lstatSync(Buffer.concat([prefix, name]), exactly));
    },
    mkdirAll: (request) => makeFolders(request.name(), request.uint()),
    rename(request): void {
      const [from, to] = [request.name(), request.name()];
      whenFree(() => renameSync(from, to));
    },
    remove(request): void {
      const path = request.name();
      whenFree(() => remove(path));
    },
    readlink: (request, reply) => reply.bytes(spell(readlinkSync(request.name(), "buffer"))),
    realpath: (request, reply) => reply.bytes(spell(realpath(request.name()))),
    sync(request): void {
      const descriptor = openSync(request.name(), "r+"); // Windows flushes only what is open for writing.
      try {
        fsyncSync(descriptor);
      } finally {
        closeSync(descriptor);
      }
    },
    setModTime(request): void {
      const path = request.name();
      const seconds = secondsAtMost(request.int());
      utimesSync(path, seconds, seconds);
    },
  } satisfies Partial<Handlers>;
}

const exactly = { bigint: true, throwIfNoEntry: false } as const;

function describe(path: Name): BigIntStats | undefined {
  try {
    return uninterrupted(() => lstatSync(path, exactly));
  } catch {
    return undefined;
  }
}

function makeFolders(path: Name, mode: number): void {
  try {
    mkdirSync(path, { recursive: true, mode });
  } catch (error) {
    // A file is in the way. Callers would take "exists" for success.
    throw ["EEXIST", "ENOTDIR"].includes(codeOf(error)) ? new Error("not a directory") : error;
  }
}

function remove(path: Name): void {
  try {
    unlinkSync(path);
  } catch (error) {
    if (codeOf(error) === "ENOENT" || !describe(path)?.isDirectory()) throw error;
    rmdirSync(path);
  }
}

function realpath(path: Name): Buffer {
  // Bun's own takes a backslash for a separator on every system.
  if (!process.versions.bun || process.platform === "win32" || !path.includes("\\")) {
    return realpathSync.native(path, "buffer");
  }
  statSync(path); // Fails on a loop of links, so the walk below ends.
  const bytes = (text: string): Buffer => Buffer.from(text, "latin1");
  const rest = Buffer.from(path).toString("latin1").split("/");
  let resolved = "/";
  for (let name = rest.shift(); name !== undefined; name = rest.shift()) {
    const next = posix.join(resolved, name);
    if (lstatSync(bytes(next)).isSymbolicLink()) {
      const target = readlinkSync(bytes(next), "buffer").toString("latin1");
      rest.unshift(...target.split("/"));
      if (target.startsWith("/")) resolved = "/";
    } else resolved = next;
  }
  return bytes(resolved);
}

function spell(path: Buffer): Name {
  return process.platform === "win32" ? toCorePath(path.toString()) : path;
}

/** A float holds today's time only to a quarter of a microsecond, so a fraction goes one lower to be safe. */
function secondsAtMost(nanoseconds: bigint): number {
  const microseconds = Number((nanoseconds % 1_000_000_000n) / 1000n);
  return Number(nanoseconds / 1_000_000_000n) + Math.max(microseconds - 1, 0) / 1e6;
}
