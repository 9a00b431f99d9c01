// Tracelet's entries in a file of hooks, which has one of two shapes:
// {"hooks": {EVENT: [{"matcher": …, "hooks": [{"type": "command", "command": …}]}]}}
// {"version": 1, "hooks": {EVENT: [{"type": "command", "command": …}]}}

import { isDeepStrictEqual } from "node:util";
import { getNodeValue, type Node } from "jsonc-parser";
import { AGENTS, type HookSetup } from "../../js/agents.ts";
import { append, faultAt, lineEndOf, parse, property, remove, replace } from "./jsonc.ts";

/** One word of a shell command, however it is quoted. */
const WORD = /(?:'[^']*'|"[^"]*"|\\.|[^\s'"\\;&|<>()`])+/g;
const NAMES = AGENTS.flatMap(({ names }) => names).join("|");
const HOOK = new RegExp(`^((?:${WORD.source} +){1,2})hook (?:${NAMES})(?: \\|\\| true)?$`);

/**
 * What stands before and after the command for a strict agent. Whatever becomes of the program, the hook
 * succeeds, prints JSON and writes nothing to stderr. With sh in front it is one command in any shell, even fish.
 */
const GUARDS = {
  sh: [`sh -c '"$@" 2>/dev/null || echo {}' sh `, ""],
  powershell: ["try { & ", " 2>$null; if ($LASTEXITCODE) { '{}' } } catch { '{}' }; exit 0"],
} as const;

export interface Entry {
  event: string;
  /** The places of its group and of itself, by which Codex remembers trust. */
  place: [number, number];
  /** The program, and after Node the script. */
  words: string[];
  /** In a flat file the two are one. */
  group: Node;
  handler: Node;
}

/** What a hook can run: the native build if there is one that works, or else Node and the npm command. */
export interface Programs {
  native?: string;
  node: string;
  script: string;
}

/**
 * The line that the agent's shell runs. `|| true` keeps the agent quiet once the package is gone. On Windows the
 * shell may be bash, cmd or PowerShell. Only an unquoted program suits them all, so a path that needs quotes takes Node.
 */
export function hookCommand(
  { native, node, script }: Programs,
  agent: string,
  platform: string = process.platform,
): string {
  if (platform === "win32") {
    const plain = native && /^[a-z]:[\w\\/.-]+$/i.test(native);
    return `${(plain ? native : `node "${script}"`).replaceAll("\\", "/")} hook ${agent}`;
  }
  const quote = (word: string): string => `'${word.replaceAll("'", `'\\''`)}'`;
  return `${(native ? [native] : [node, script]).map(quote).join(" ")} hook ${agent} || true`;
}

/** The line for a strict agent. On Windows those all use PowerShell. */
export function guardedCommand(
  { native, node, script }: Programs,
  agent: string,
  platform: string = process.platform,
): string {
  const windows = platform === "win32";
  const [before, after] = GUARDS[windows ? "powershell" : "sh"];
  // Gemini CLI fills in $NAME wherever its settings have it, so a quote must follow a dollar sign.
  const quote = (word: string): string =>
    `'${windows ? word.replaceAll("'", "''") : word.replaceAll("'", `'\\''`).replaceAll("$", () => "$''")}'`;
  return `${before}${(native ? [native] : [node, script]).map(quote).join(" ")} hook ${agent}${after}`;
}

/** Gives nothing for a command that does more than run Tracelet's hook: that one is the user's. */
function wordsOf(command: unknown): string[] | undefined {
  const text = typeof command === "string" ? command : "";
  const guard = Object.values(GUARDS).find(([before, after]) => text.startsWith(before) && text.endsWith(after));
  const words = HOOK.exec(guard ? text.slice(guard[0].length, text.length - guard[1].length) : text)?.[1]?.match(WORD);
  const plain = words?.map((word) =>
    guard === GUARDS.powershell
      ? word.slice(1, -1).replaceAll("''", "'")
      : word.replace(/'([^']*)'|"([^"]*)"|\\(.)/g, "$1$2$3"),
  );
  return /(^|[\\/])tracelet(\.js|\.exe)?$/.test(plain?.at(-1) ?? "") ? plain : undefined;
}

/** The dist folder that an entry runs, if `install` wrote it. */
export function distOf({ words }: Entry): string | undefined {
  const ending =
    words.length === 2 ? /^(.*?)[\\/]?tracelet\.js$/ : /^(.*)[\\/]native[\\/]\w+-\w+[\\/]tracelet(?:\.exe)?$/;
  return ending.exec(words.at(-1) ?? "")?.[1];
}

/** Any other entry, such as one that runs a build of the user's own, is left as it is. */
function isInstalled(entry: Entry): boolean {
  return distOf(entry) !== undefined;
}

function expect(text: string, node: Node | undefined, type: "object" | "array", what: string): Node | undefined {
  if (node && node.type !== type) throw faultAt(text, node.offset, `${what} must be an ${type}`);
  return node;
}

function sections(text: string): { root: Node | undefined; hooks: Node | undefined } {
  const root = expect(text, parse(text), "object", "the top-level value");
  return { root, hooks: root && expect(text, property(root, "hooks"), "object", '"hooks"') };
}

const itemsOf = (node: Node | undefined): Node[] => (node?.type === "array" ? (node.children ?? []) : []);
const fieldOf = (node: Node, name: string): Node | undefined =>
  node.type === "object" ? property(node, name) : undefined;

/** Throws a SyntaxError for a file that the agent could not use either. */
export function entries(text: string): Entry[] {
  const { hooks } = sections(text);
  const events = new Set(hooks?.children?.map((child): string => child.children?.[0]?.value));
  return [...events].flatMap((event) =>
    itemsOf(hooks && property(hooks, event)).flatMap((group, i) =>
      (fieldOf(group, "command") ? [group] : itemsOf(fieldOf(group, "hooks"))).flatMap((handler, j): Entry[] => {
        const words = wordsOf(fieldOf(handler, "command")?.value);
        return words ? [{ event, place: [i, j], words, group, handler }] : [];
      }),
    ),
  );
}

/** One line, with the spaces that a person would type. */
function json(value: unknown): string {
  const spaced = JSON.stringify(value, null, 1).replace(/,\n */g, ", ").replace(/\n */g, "");
  // The file may not be UTF-8.
  return spaced.replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** Adds what is missing and mends what is outdated. No hook of the user's changes its place. */
export function withHooks(original: string, agent: HookSetup, command: string): string {
  const lineEnd = lineEndOf(original);
  let text = sections(original).root ? original : `${original}${original.trim() && lineEnd}{${lineEnd}}${lineEnd}`;
  const unversioned = sections(text).root;
  if (agent.flat && unversioned && !property(unversioned, "version")) text = append(text, unversioned, '"version": 1');
  const { root, hooks } = sections(text);
  if (root && !hooks) {
    const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
    text = append(text, root, /[\r\n]/.test(text.trim()) ? `"hooks": {${lineEnd}${indent}}` : '"hooks": {}');
  }
  for (const { event, matcher, fields } of agent.hooks) {
    const handler = { type: "command", command, ...fields };
    text = withGroup(text, event, handler, agent.flat ? handler : { ...(matcher && { matcher }), hooks: [handler] });
  }
  const wanted = agent.hooks.map(({ event }) => event);
  return without(text, (entry, all) => {
    const rivals = all.filter(({ event }) => event === entry.event);
    const kept = rivals.find((rival) => !isInstalled(rival)) ?? rivals[0];
    return isInstalled(entry) && (entry !== kept || !wanted.includes(entry.event));
  });
}

function withGroup(text: string, event: string, handler: object, group: object): string {
  const present = entries(text).find((entry) => entry.event === event);
  if (present) {
    const alone = present.handler.parent?.children?.length === 1;
    const [node, value] = alone ? [present.group, group] : [present.handler, handler];
    const current = isDeepStrictEqual(JSON.parse(JSON.stringify(getNodeValue(node))), value);
    return current || !isInstalled(present) ? text : replace(text, node, json(value));
  }
  const hooks = sections(text).hooks as Node;
  const list = expect(text, property(hooks, event), "array", `"${event}"`);
  return list ? append(text, list, json(group)) : append(text, hooks, `"${event}": ${json([group])}`);
}

export function withoutHooks(text: string): string {
  return without(text, () => true);
}

/** Whether a file holds only what `withHooks` puts around the entries of a flat one. */
export function isHusk(text: string): boolean {
  return text.replace(/\s/g, "") === '{"version":1,"hooks":{}}';
}

/** Removes entries, each with whatever held nothing else. */
function without(text: string, unwanted: (entry: Entry, all: Entry[]) => boolean): string {
  const all = entries(text);
  const entry = all.find((candidate) => unwanted(candidate, all));
  if (!entry) return text;
  const event = entry.group.parent?.parent;
  // A flat file is not valid without its "hooks".
  const chain = [entry.handler, entry.group, event, ...(entry.group === entry.handler ? [] : [event?.parent?.parent])];
  const node = chain.find((item) => (item?.parent?.children?.length ?? 0) > 1) ?? chain.at(-1);
  return without(remove(text, node as Node), unwanted);
}
