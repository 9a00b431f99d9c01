import * as vscode from "vscode";
import type { Range, Tasklet } from "../../wasm/js/api.ts";
import type { Annotation } from "./annotation.ts";
import { linkKey, OPEN_TASKLET } from "./commands.ts";
import { linkTo, type Services } from "./feature.ts";
import { age, escapeMarkdown, facts, noBefore, plural } from "./words.ts";

/** The panel lists the rest. */
const MOST_OVERWRITTEN = 4;
/** The commands that a hover offers for the newest tasklet. */
const OFFERED = { "tracelet.openChanges": "Open changes", "tracelet.copyPrompt": "Copy prompt" };

/** Gives the column a hover. VS Code reports the pointer there as being at the start of the line. */
export function hover({ annotations }: Services): vscode.Disposable {
  return vscode.languages.registerHoverProvider(
    { scheme: "file" },
    {
      provideHover(document, { line, character }): vscode.Hover | undefined {
        const annotation = annotations.get(document);
        const range = character === 0 ? annotation?.lines?.at(line) : undefined;
        if (!annotation || !range) return undefined;
        return new vscode.Hover(describe(annotation, range, line), new vscode.Range(line, 0, line, 0));
      },
    },
  );
}

function describe(annotation: Annotation, range: Range, line: number): vscode.MarkdownString {
  const link = (label: string, tasklet: Tasklet): string => {
    const query = encodeURIComponent(JSON.stringify([linkKey(annotation.document), line, tasklet.id]));
    return `[${escapeMarkdown(label)}](command:${OPEN_TASKLET}?${query} "Show this tasklet in the panel")`;
  };
  const [newest, ...older] = range.tasklets.flatMap((id) => annotation.tasklet(id) ?? []);
  if (!newest || annotation.state.kind !== "ready") return new vscode.MarkdownString();
  const { root, path } = annotation.state.blame;
  const target = encodeURIComponent(JSON.stringify([linkTo({ root, id: newest.id, path })]));
  const unknown = newest.no_before ?? [];
  const offers = Object.entries(OFFERED)
    .filter(([id]) => id !== "tracelet.openChanges" || !unknown.includes(path))
    .map(([id, label]) => `[${label}](command:${id}?${target} "${label}")`);

  const sections = [
    [
      `**${escapeMarkdown(newest.title)}**`,
      escapeMarkdown(facts(newest.author, newest.model, age(newest.timestamp), newest.imported && "imported")),
      unknown.length > 0 ? escapeMarkdown(noBefore(unknown.includes(path) ? [path] : unknown)) : "",
      range.origin === "mixed" ? "*An agent wrote this line, and a person edited it.*" : "",
    ],
    older
      .slice(0, MOST_OVERWRITTEN)
      .map((tasklet) =>
        facts(
          `Overwrote ${link(tasklet.title, tasklet)}`,
          escapeMarkdown(tasklet.author ?? ""),
          age(tasklet.timestamp),
        ),
      ),
    [facts(link("Show prompts", newest), ...offers, older.length > 0 && plural(range.tasklets.length, "tasklet"))],
  ];
  const text = sections.map((paragraphs) => paragraphs.filter(Boolean).join("\n\n")).filter(Boolean);
  const markdown = new vscode.MarkdownString(text.join("\n\n---\n\n"));
  markdown.isTrusted = { enabledCommands: [OPEN_TASKLET, ...Object.keys(OFFERED)] };
  return markdown;
}
