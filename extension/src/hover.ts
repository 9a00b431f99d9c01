import * as vscode from "vscode";
import type { Range, Tasklet } from "../../wasm/js/api.ts";
import type { Annotation } from "./annotation.ts";
import { linkKey, OPEN_TASKLET } from "./commands.ts";
import { linkTo, type Services } from "./feature.ts";
import { labelOf, removalAt } from "./labels.ts";
import { SCHEMES } from "./source.ts";
import { age, escapeMarkdown, facts, noBefore, plural } from "./words.ts";

/** The panel lists the rest. */
const MOST_OVERWRITTEN = 4;
/** The commands that a hover offers for the newest tasklet. */
const OFFERED = { "tracelet.openChanges": "Open changes", "tracelet.copyPrompt": "Copy prompt" };

/** Gives the markers a hover. VS Code reports the pointer as at the start of the line on the column, and at its end on a label. */
export function hover({ annotations, forms }: Services): vscode.Disposable {
  return vscode.languages.registerHoverProvider(
    SCHEMES.map((scheme) => ({ scheme })),
    {
      provideHover(document, position): vscode.Hover | undefined {
        const [annotation, { line, character }] = [annotations.get(document), position];
        const onLabel =
          character === document.lineAt(line).text.length &&
          vscode.window.visibleTextEditors.some(
            (editor) =>
              editor.document === document && annotation && labelOf(annotation, forms.of(editor), editor, line),
          );
        if (!annotation || (character > 0 && !onLabel)) return undefined;
        const range = annotation.lines?.at(line);
        const parts = [describeRemoval(annotation, line), range && describe(annotation, range, line)];
        return new vscode.Hover(
          parts.filter((part) => part !== undefined),
          new vscode.Range(position, position),
        );
      },
    },
  );
}

function offers(annotation: Annotation, tasklet: Tasklet): string[] {
  if (annotation.state.kind !== "ready") return [];
  const { root, path } = annotation.state.blame;
  const current = annotation.document.uri.scheme === "file";
  const target = encodeURIComponent(JSON.stringify([linkTo({ root, id: tasklet.id, path, current })]));
  return Object.entries(OFFERED)
    .filter(([id]) => id !== "tracelet.openChanges" || !tasklet.no_before?.includes(path))
    .map(([id, label]) => `[${label}](command:${id}?${target} "${label}")`);
}

function trusted(sections: string[]): vscode.MarkdownString {
  const markdown = new vscode.MarkdownString(sections.join("\n\n---\n\n"));
  markdown.isTrusted = { enabledCommands: [OPEN_TASKLET, ...Object.keys(OFFERED)] };
  return markdown;
}

function describeRemoval(annotation: Annotation, line: number): vscode.MarkdownString | undefined {
  const tasklet = removalAt(annotation, line)?.tasklet;
  if (!tasklet) return undefined;
  const about = escapeMarkdown(facts(tasklet.author, tasklet.model, age(tasklet.timestamp)));
  return trusted([
    `Removed by **${escapeMarkdown(tasklet.title)}**\n\n${facts(about, ...offers(annotation, tasklet))}`,
  ]);
}

function describe(annotation: Annotation, range: Range, line: number): vscode.MarkdownString {
  const link = (label: string, tasklet: Tasklet): string => {
    const query = encodeURIComponent(JSON.stringify([linkKey(annotation.document), line, tasklet.id]));
    return `[${escapeMarkdown(label)}](command:${OPEN_TASKLET}?${query} "Show this tasklet in the panel")`;
  };
  const [newest, ...older] = range.tasklets.flatMap((id) => annotation.tasklet(id) ?? []);
  if (!newest || annotation.state.kind !== "ready") return new vscode.MarkdownString();
  const { path } = annotation.state.blame;
  const unknown = newest.no_before ?? [];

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
    [
      facts(
        link("Show prompts", newest),
        ...offers(annotation, newest),
        older.length > 0 && plural(range.tasklets.length, "tasklet"),
      ),
    ],
  ];
  return trusted(sections.map((paragraphs) => paragraphs.filter(Boolean).join("\n\n")).filter(Boolean));
}
