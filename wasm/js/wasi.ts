// As much of WASI as Go's runtime needs: a clock, random bytes, and somewhere
// to print its last words. node:wasi crashes Node 20 and 22, and is broken in Bun.

import { closeSync, openSync, readSync } from "node:fs";
import { monotonic, now, sleep } from "./system.ts";

const success = 0;
const badDescriptor = 8;
const notSupported = 52;
const programName = Buffer.from("tracelet\0");

type Import = (...args: never[]) => number;

/** Loading Node's crypto takes longer than a short command runs, so the system's device goes first. */
function fillRandomly(into: Uint8Array): void {
  let done = 0;
  if (process.platform !== "win32") {
    try {
      const device = openSync("/dev/urandom", "r");
      done = readSync(device, into);
      closeSync(device);
    } catch {
      // A sandbox may hide it.
    }
  }
  for (; done < into.length; done += 65536) {
    crypto.getRandomValues(into.subarray(done, done + 65536) as Uint8Array<ArrayBuffer>);
  }
}

/** `memory` gives the present linear memory, and `print` gets what the runtime writes. */
export function wasiImports(memory: () => DataView, print: (bytes: Uint8Array) => void): Record<string, Import> {
  const bytes = (pointer: number, size: number): Uint8Array => new Uint8Array(memory().buffer, pointer >>> 0, size);
  const getUint = (pointer: number): number => memory().getUint32(pointer >>> 0, true);
  const setUint = (pointer: number, value: number): number => {
    memory().setUint32(pointer >>> 0, value, true);
    return success;
  };

  const provided: Record<string, Import> = {
    // Packages read os.Args[0] as they start. The real arguments and environment come through the port.
    args_sizes_get: (count: number, size: number) => setUint(count, 1) | setUint(size, programName.length),
    args_get(pointers: number, text: number): number {
      bytes(text, programName.length).set(programName);
      return setUint(pointers, text);
    },
    environ_sizes_get: (count: number, size: number) => setUint(count, 0) | setUint(size, 0),
    environ_get: () => success,
    sched_yield: () => success,
    fd_prestat_get: () => badDescriptor,
    clock_time_get(clock: number, _precision: bigint, result: number): number {
      memory().setBigUint64(result >>> 0, clock === 0 ? now() : monotonic(), true);
      return success;
    },
    random_get(pointer: number, size: number): number {
      fillRandomly(bytes(pointer, size));
      return success;
    },
    fd_write(_descriptor: number, vectors: number, count: number, written: number): number {
      let total = 0;
      for (let at = vectors; at < vectors + 8 * count; at += 8) {
        print(bytes(getUint(at), getUint(at + 4)));
        total += getUint(at + 4);
      }
      return setUint(written, total);
    },
    // With no descriptors open, the runtime polls only to sleep. Its one subscription is a relative timeout.
    poll_oneoff(subscription: number, _events: number, _count: number, eventCount: number): number {
      sleep(Number(memory().getBigUint64((subscription >>> 0) + 24, true)) / 1e6);
      return setUint(eventCount, 0);
    },
    proc_exit(status: number): never {
      throw new Error(`exit status ${status}`);
    },
  };
  return new Proxy(provided, { get: (known, name: string) => known[name] ?? (() => notSupported) });
}
