// The port's programs, environment and clock.

import { codeOf, type Handlers } from "./abi.ts";
import { getenv, run } from "./programs.ts";

export const systemHandlers = {
  run,
  getenv: (request, reply) => reply.bytes(getenv(request.name().toString())),
  now: (_, reply) => reply.int(now()),
  utcOffset: (_, reply) => reply.int(Math.round(-60 * new Date().getTimezoneOffset())),
  sleep: (request) => sleep(Number(request.int()) / 1e6),
  pid: (_, reply) => reply.int(process.pid),
  alive: (request, reply) => reply.uint(alive(Number(request.int())) ? 1 : 0),
} satisfies Partial<Handlers>;

/** Blocks this thread. */
export function sleep(milliseconds: number): void {
  if (milliseconds > 0) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds);
}

/** Nanoseconds since an arbitrary moment. They never go back. */
export function monotonic(): bigint {
  return process.hrtime.bigint();
}

let epoch = 0n;

/**
 * Nanoseconds since 1970. Date has only milliseconds, and the monotonic clock
 * stops while the machine sleeps, so the second fills in between ticks of the first.
 */
export function now(): bigint {
  const elapsed = monotonic();
  const tick = BigInt(Date.now()) * 1_000_000n;
  const time = epoch + elapsed;
  if (time >= tick && time < tick + 1_000_000n) return time;
  epoch = tick - monotonic();
  return tick;
}

function alive(pid: number): boolean {
  try {
    return pid > 0 && process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === "EPERM";
  }
}
