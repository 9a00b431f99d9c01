// What is written beside a line: its cell in the column, or a label after its end.

import * as vscode from "vscode";
import type { Tasklet } from "../../wasm/js/api.ts";
import type { Annotation } from "./annotation.ts";
import type { Form } from "./forms.ts";
import type { Lines } from "./lines.ts";
import { age, facts, modelName, oneLine } from "./words.ts";

type Attachment = vscode.ThemableDecorationAttachmentRenderOptions;

/**
 * The API has no option for one border or for clipping, so these ride on
 * `textDecoration`, which VS Code copies into its style sheet. No user text goes here.
 */
function cellStyle(bar: "solid" | "dotted"): string {
  return `none; box-sizing: border-box; padding: 0 1ch; border-right-width: 3px; border-right-style: ${bar};
    white-space: pre; overflow: hidden; text-overflow: ellipsis; vertical-align: top`.replace(/\s+/g, " ");
}

const BLANK: Attachment = { contentText: " ", borderColor: "transparent", textDecoration: cellStyle("solid") };

/** A block's first line carries the title and its second the model and age. Untraced lines get a blank, to stay aligned. */
export function cell(annotation: Annotation, lines: Lines, line: number): Attachment {
  const range = lines.at(line);
  const id = range?.tasklets[0];
  if (!range || id === undefined) return BLANK;
  const tasklet = annotation.tasklet(id);
  const first = lines.at(line - 1)?.tasklets[0] !== id;
  const second = !first && lines.at(line - 2)?.tasklets[0] !== id;
  const mixed = range.origin === "mixed";

  let text = "";
  if (first) text = `${mixed ? "✎ " : ""}${tasklet?.title ?? id}`;
  else if (mixed) text = lines.at(line - 1)?.origin === "mixed" ? "✎" : "✎ edited by a person";
  else if (second && tasklet) text = facts(age(tasklet.timestamp), modelName(tasklet.model));

  const colour = new vscode.ThemeColor(annotation.colour(id));
  return {
    contentText: oneLine(text) || " ",
    color: first ? colour : new vscode.ThemeColor("descriptionForeground"),
    backgroundColor: new vscode.ThemeColor("tracelet.columnBackground"),
    borderColor: colour,
    fontStyle: mixed ? "italic" : "normal",
    fontWeight: "normal",
    textDecoration: cellStyle(mixed ? "dotted" : "solid"),
  };
}

/** The tasklet that has removed a line since, and whether the line is the first of its run. */
export function removalAt({ removals }: Annotation, line: number): { tasklet: Tasklet; first: boolean } | undefined {
  const removal = removals?.ranges.find(({ start, end }) => start <= line + 1 && line + 1 <= end);
  const tasklet = removal && removals?.tasklets[removal.tasklet];
  return tasklet && { tasklet, first: removal.start === line + 1 };
}

/** The label after a line, if it has one: who removed it, or else what the form has no column for. */
export function labelOf(
  annotation: Annotation,
  form: Form,
  editor: vscode.TextEditor,
  line: number,
): Attachment | undefined {
  if (form.kind === "line" && line !== editor.selection.active.line) return undefined;
  const label = (text: string, colour: string): Attachment => ({
    contentText: oneLine(text),
    color: new vscode.ThemeColor(colour),
  });
  const removal = removalAt(annotation, line);
  if (removal && (removal.first || form.kind === "line")) {
    return label(`Removed by ${removal.tasklet.title}`, "descriptionForeground");
  }
  const { lines } = annotation;
  const owner = lines?.at(line);
  const tasklet = annotation.tasklet(owner?.tasklets[0] ?? "");
  if (!owner || !tasklet || form.kind === "column") return undefined;
  const title = `${owner.origin === "mixed" ? "✎ " : ""}${tasklet.title}`;
  if (form.kind === "line") {
    return label(
      facts(title, tasklet.author, age(tasklet.timestamp), modelName(tasklet.model)),
      "editorCodeLens.foreground",
    );
  }
  return lines?.at(line - 1)?.tasklets[0] === tasklet.id ? undefined : label(title, annotation.colour(tasklet.id));
}
