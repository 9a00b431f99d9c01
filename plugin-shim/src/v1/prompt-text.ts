import { attached } from "../conversation.ts";
import type { Part } from "./api.ts";

/** What a user said in a message, or nothing if all of it was added by a program. */
export function promptText(parts: Part[]): string | undefined {
  const said = parts.flatMap((part) => {
    if (part.type === "subtask") return [part.prompt];
    return part.type === "text" && !part.synthetic && !part.ignored ? [part.text] : [];
  });
  const text = said.join("\n\n");
  if (text.trim()) return text;
  return attached(parts.flatMap((part) => (part.type === "file" ? [part.filename] : [])));
}

/** The words after `run`, if this process is `opencode run`. */
export function runArguments(argv: string[]): string[] | undefined {
  const at = argv.indexOf("run", 2);
  return at < 0 ? undefined : argv.slice(at + 1);
}

/**
 * Takes off the quotes that `opencode run` puts around each argument with a space in it. The text
 * changes only if the process's own arguments rebuild it exactly, up to the line where piped input
 * starts, so quotes that the user typed are safe.
 */
export function unquote(text: string, argv: string[]): string {
  const words: string[] = [];
  let rest = text;
  // Options are among the arguments, and are skipped because the text does not go on with them.
  for (const word of runArguments(argv) ?? []) {
    const quoted = word.includes(" ") ? `"${word.replaceAll('"', '\\"')}"` : word;
    if (!rest.startsWith(quoted)) continue;
    const after = rest.slice(quoted.length);
    if (after === "" || after.startsWith("\n")) return [...words, word].join(" ") + after;
    if (!after.startsWith(" ")) continue;
    words.push(word);
    rest = after.slice(1);
  }
  return text;
}
