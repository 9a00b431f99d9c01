// Waits that have an end.

export const LATE = Symbol("late");

/** The result of the work, or a symbol if that is late. */
export function within<T>(ms: number, work: Promise<T>): Promise<T | typeof LATE> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(resolve, ms, LATE);
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

/** Settles as the work does, or rejects once the signal has aborted. */
export function unlessAborted<T>(signal: AbortSignal, work: () => Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    signal.addEventListener("abort", () => reject(signal.reason), { once: true });
    work().then(resolve, reject);
  });
}
