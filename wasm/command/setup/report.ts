// Findings as text for a terminal.

import type { Finding } from "../../js/api.ts";

const colors: Record<Finding["status"], number> = { ok: 32, skipped: 2, warning: 33, broken: 31 };
const statusWidth = Math.max(...Object.keys(colors).map((status) => status.length));

/** One row a finding: status, name and detail, with the fix below. */
export function formatFindings(findings: Finding[], color: boolean): string {
  const nameWidth = Math.max(...findings.map(({ name }) => name.length));
  const margin = " ".repeat(statusWidth + nameWidth + 4);
  return findings
    .map(({ name, status, detail, fix }) => {
      const label = status.padEnd(statusWidth);
      const lines = [...detail.split("\n"), ...(fix ? [fix] : [])].map(neutralise);
      const painted = color ? `\x1b[${colors[status]}m${label}\x1b[m` : label;
      return `${painted}  ${name.padEnd(nameWidth)}  ${lines.join(`\n${margin}`)}\n`;
    })
    .join("");
}

/** Spells out what a terminal would act on. The escapes are JSON's, so a line of JSON keeps its value. */
export function neutralise(line: string): string {
  return line.replace(
    /[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** Says in a terminal what is going on while some work proves slow. */
export async function showing<T>(doing: string, work: Promise<T>): Promise<T> {
  const patienceMs = 700;
  if (!process.stderr.isTTY || process.env.TERM === "dumb") return work;
  let shown = false;
  const timer = setTimeout(() => {
    shown = true;
    process.stderr.write(doing);
  }, patienceMs);
  return work.finally(() => {
    clearTimeout(timer);
    if (shown) process.stderr.write("\r\x1b[K");
  });
}
