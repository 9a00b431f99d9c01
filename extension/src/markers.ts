import * as vscode from "vscode";
import type { Annotation } from "./annotation.ts";
import type { Annotations } from "./annotations.ts";
import type { Block, Lines, Span } from "./lines.ts";
import { age, facts, modelName, oneLine } from "./words.ts";

/** The column is drawn this many lines beyond the viewport, so a keystroke costs the same in a file of any length. */
const MARGIN = 500;

/**
 * The API has no option for one border or for clipping, so these ride on
 * `textDecoration`, which VS Code copies into its style sheet. No user text goes here.
 */
function cellStyle(bar: "solid" | "dotted"): string {
  return `none; box-sizing: border-box; padding: 0 1ch; border-right-width: 3px; border-right-style: ${bar};
    white-space: pre; overflow: hidden; text-overflow: ellipsis; vertical-align: top`.replace(/\s+/g, " ");
}

const BLANK: vscode.ThemableDecorationAttachmentRenderOptions = {
  contentText: " ",
  borderColor: "transparent",
  textDecoration: cellStyle("solid"),
};

/** Half of a diff has no room for titles beside its code. */
const BAR_ONLY: vscode.ThemableDecorationAttachmentRenderOptions = {
  contentText: " ",
  width: "0",
  margin: "0 1ch 0 0",
};

/**
 * Draws the blame column, the ruler marks and the picked tasklet's highlight.
 * The column is text before each line. An icon in the gutter would have no
 * hover, and would swallow the click that sets a breakpoint.
 */
export class Column implements vscode.Disposable {
  readonly #cells = vscode.window.createTextEditorDecorationType({
    rangeBehavior: vscode.DecorationRangeBehavior.ClosedOpen,
    before: { width: "30ch", height: "100%", margin: "0 2ch 0 0" },
  });
  readonly #highlight = vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    backgroundColor: new vscode.ThemeColor("tracelet.lineHighlightBackground"),
  });
  /** A ruler colour belongs to a decoration type, so there is one for each colour in use. */
  readonly #rulers = new Map<string, vscode.TextEditorDecorationType>();
  readonly #drawn = new WeakMap<vscode.TextEditor, Span[]>();
  readonly #subscriptions: vscode.Disposable;

  constructor(private readonly annotations: Annotations) {
    this.#subscriptions = vscode.Disposable.from(
      this.#cells,
      this.#highlight,
      annotations.onDidChange(() => {
        for (const editor of vscode.window.visibleTextEditors) this.#draw(editor);
      }),
      annotations.onDidMove(() => {
        for (const editor of vscode.window.visibleTextEditors) {
          if (this.#drawn.has(editor)) this.#drawHighlight(editor);
        }
      }),
      vscode.window.onDidChangeTextEditorViewColumn(({ textEditor }) => this.#draw(textEditor)),
      vscode.window.onDidChangeTextEditorVisibleRanges(({ textEditor, visibleRanges }) => {
        const drawn = this.#drawn.get(textEditor);
        const covered = ({ start, end }: vscode.Range): boolean | undefined =>
          drawn?.some((span) => span.start <= start.line && end.line <= span.end);
        if (drawn && !visibleRanges.every(covered)) this.#draw(textEditor);
      }),
    );
  }

  dispose(): void {
    this.#subscriptions.dispose();
    for (const ruler of this.#rulers.values()) ruler.dispose();
  }

  #draw(editor: vscode.TextEditor): void {
    const annotation = this.annotations.get(editor.document);
    const lines = annotation?.lines;
    if (!annotation || !lines) {
      if (!this.#drawn.delete(editor)) return;
      for (const type of [this.#cells, this.#highlight, ...this.#rulers.values()]) editor.setDecorations(type, []);
      return;
    }
    const spans = nearViewport(editor);
    const cells: vscode.DecorationOptions[] = [];
    for (const { start, end } of spans) {
      for (let line = start; line <= end; line++) {
        const full = cell(annotation, lines, line);
        const before = isEmbedded(editor) ? { ...full, ...BAR_ONLY } : full;
        cells.push({ range: new vscode.Range(line, 0, line, 0), renderOptions: { before } });
      }
    }
    this.#drawn.set(editor, spans);
    editor.setDecorations(this.#cells, cells);
    this.#drawRulers(editor, annotation, lines);
    this.#drawHighlight(editor);
  }

  #drawRulers(editor: vscode.TextEditor, annotation: Annotation, lines: Lines): void {
    for (const colour of new Set(lines.blocks.map((block) => annotation.colour(block.tasklet)))) {
      if (this.#rulers.has(colour)) continue;
      const ruler = vscode.window.createTextEditorDecorationType({
        overviewRulerColor: new vscode.ThemeColor(colour),
        overviewRulerLane: vscode.OverviewRulerLane.Center,
      });
      this.#rulers.set(colour, ruler);
    }
    for (const [colour, ruler] of this.#rulers) {
      editor.setDecorations(ruler, lines.blocks.filter((b) => annotation.colour(b.tasklet) === colour).map(rangeOf));
    }
  }

  #drawHighlight(editor: vscode.TextEditor): void {
    const blocks = this.annotations.get(editor.document)?.lines?.blocks ?? [];
    // A tint would muddy a diff's own.
    const picked = isEmbedded(editor) ? undefined : this.annotations.picked;
    editor.setDecorations(this.#highlight, blocks.filter((block) => block.tasklet === picked).map(rangeOf));
  }
}

/** Whether the editor is part of another, such as a diff or a peek. */
function isEmbedded(editor: vscode.TextEditor): boolean {
  return editor.viewColumn === undefined;
}

function rangeOf(block: Block): vscode.Range {
  return new vscode.Range(block.start, 0, block.end, 0);
}

/** The lines in or near view, as spans that do not overlap. Folding can make several. */
function nearViewport(editor: vscode.TextEditor): Span[] {
  const spans: Span[] = [];
  for (const range of editor.visibleRanges.length > 0 ? editor.visibleRanges : [editor.selection]) {
    const start = Math.max(0, range.start.line - MARGIN);
    const end = Math.min(editor.document.lineCount - 1, range.end.line + MARGIN);
    const last = spans.at(-1);
    if (last && start <= last.end + 1) last.end = end;
    else spans.push({ start, end });
  }
  return spans;
}

/** A block's first line carries the title and its second the model and age. Untraced lines get a blank, to stay aligned. */
function cell(annotation: Annotation, lines: Lines, line: number): vscode.ThemableDecorationAttachmentRenderOptions {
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
