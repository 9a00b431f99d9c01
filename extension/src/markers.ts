import * as vscode from "vscode";
import type { Annotations } from "./annotations.ts";
import type { Forms } from "./forms.ts";
import { cell, labelOf } from "./labels.ts";
import type { Block, Span } from "./lines.ts";
import { GAP } from "./room.ts";

/** Markers are drawn this many lines beyond the viewport, so a keystroke costs the same in a file of any length. */
const MARGIN = 500;

/**
 * Draws blame in each editor's form, with the ruler marks and the picked tasklet's highlight.
 * The column is text before each line, and the compact form's bar is a border. An icon in the
 * gutter would have no hover, and would swallow the click that sets a breakpoint.
 */
export class Markers implements vscode.Disposable {
  readonly #cells = vscode.window.createTextEditorDecorationType({
    rangeBehavior: vscode.DecorationRangeBehavior.ClosedOpen,
    before: { height: "100%", margin: `0 ${GAP}ch 0 0` },
  });
  readonly #labels = vscode.window.createTextEditorDecorationType({
    rangeBehavior: vscode.DecorationRangeBehavior.ClosedOpen,
    after: { margin: "0 0 0 3ch", fontStyle: "italic" },
  });
  readonly #highlight = vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    backgroundColor: new vscode.ThemeColor("tracelet.lineHighlightBackground"),
  });
  /** The colour of a ruler mark or a border belongs to a decoration type, so there is one for each in use. */
  readonly #coloured = new Map<string, vscode.TextEditorDecorationType>();
  readonly #drawn = new WeakMap<vscode.TextEditor, Span[]>();
  readonly #subscriptions: vscode.Disposable;

  constructor(
    private readonly annotations: Annotations,
    private readonly forms: Forms,
  ) {
    const drawAll = (): void => {
      for (const editor of vscode.window.visibleTextEditors) this.#draw(editor);
    };
    this.#subscriptions = vscode.Disposable.from(
      this.#cells,
      this.#labels,
      this.#highlight,
      annotations.onDidChange(drawAll),
      forms.onDidChange(drawAll),
      annotations.onDidMove(() => {
        for (const editor of vscode.window.visibleTextEditors) {
          if (this.#drawn.has(editor) && forms.of(editor).kind === "line") this.#draw(editor);
          else if (this.#drawn.has(editor)) this.#drawHighlight(editor);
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
    for (const type of this.#coloured.values()) type.dispose();
  }

  #draw(editor: vscode.TextEditor): void {
    const annotation = this.annotations.get(editor.document);
    if (!annotation?.lines && !annotation?.removals?.ranges.length) {
      if (!this.#drawn.delete(editor)) return;
      for (const type of [this.#cells, this.#labels, this.#highlight, ...this.#coloured.values()]) {
        editor.setDecorations(type, []);
      }
      return;
    }
    const [spans, form, { lines }] = [nearViewport(editor), this.forms.of(editor), annotation];
    const cells: vscode.DecorationOptions[] = [];
    const labels: vscode.DecorationOptions[] = [];
    const bars = new Map<string, vscode.Range[]>();
    for (const { start, end } of spans) {
      for (let line = start; line <= end; line++) {
        const [range, owner] = [new vscode.Range(line, 0, line, 0), lines?.at(line)];
        const after = labelOf(annotation, form, editor, line);
        if (after) {
          const last = editor.document.lineAt(line).range.end;
          labels.push({ range: new vscode.Range(last, last), renderOptions: { after } });
        }
        if (form.kind === "column" && lines) {
          cells.push({
            range,
            renderOptions: { before: { ...cell(annotation, lines, line), width: `${form.width}ch` } },
          });
        } else if (form.kind === "compact" && owner) {
          add(
            bars,
            `${annotation.colour(owner.tasklets[0] ?? "")} ${owner.origin === "mixed" ? "dotted" : "solid"}`,
            range,
          );
        }
      }
    }
    for (const block of form.kind === "line" ? [] : (lines?.blocks ?? [])) {
      add(bars, annotation.colour(block.tasklet), rangeOf(block));
    }
    this.#drawn.set(editor, spans);
    editor.setDecorations(this.#cells, cells);
    editor.setDecorations(this.#labels, labels);
    for (const key of bars.keys()) {
      if (!this.#coloured.has(key)) this.#coloured.set(key, colouredType(key));
    }
    for (const [key, type] of this.#coloured) editor.setDecorations(type, bars.get(key) ?? []);
    this.#drawHighlight(editor);
  }

  #drawHighlight(editor: vscode.TextEditor): void {
    const blocks = this.annotations.get(editor.document)?.lines?.blocks ?? [];
    // A tint would muddy a diff's own.
    const plain = editor.viewColumn === undefined || this.forms.of(editor).kind === "line";
    const picked = plain ? undefined : this.annotations.picked;
    editor.setDecorations(this.#highlight, blocks.filter((block) => block.tasklet === picked).map(rangeOf));
  }
}

function add(lists: Map<string, vscode.Range[]>, key: string, range: vscode.Range): void {
  if (!lists.get(key)?.push(range)) lists.set(key, [range]);
}

/** A colour alone is a mark in the ruler. With a border's style it is a bar, which takes no room and runs along wrapped rows too. */
function colouredType(key: string): vscode.TextEditorDecorationType {
  const [id = "", borderStyle] = key.split(" ");
  const colour = new vscode.ThemeColor(id);
  return vscode.window.createTextEditorDecorationType(
    borderStyle
      ? { isWholeLine: true, borderColor: colour, borderStyle, borderWidth: "0 0 0 2px" }
      : { overviewRulerColor: colour, overviewRulerLane: vscode.OverviewRulerLane.Center },
  );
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
