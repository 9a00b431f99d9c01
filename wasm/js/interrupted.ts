import { codeOf } from "./abi.ts";

/**
 * Repeats a file operation that a signal interrupted, and that has therefore done nothing.
 * Node does this by itself. Bun does not, and its threads and children send signals.
 */
export function uninterrupted<T>(work: () => T): T {
  for (;;) {
    try {
      return work();
    } catch (error) {
      if (codeOf(error) !== "EINTR") throw error;
    }
  }
}
