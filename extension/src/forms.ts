// Which form blame takes in each editor.

import * as vscode from "vscode";
import type { State } from "./annotation.ts";
import type { Annotations } from "./annotations.ts";
import { charactersIn, columnWidth, type Layout, WIDEST, widthOf, widthsOf } from "./room.ts";
import { setSetting } from "./settings.ts";

const SETTING = "tracelet.blameStyle";
/** No event tells of a new width. */
const POLL_MS = 500;
/** Pixels, for a group that has not been measured. */
const USUAL_WIDTH = 1100;

const STYLES = {
  auto: ["Automatic", "The column where every line fits beside it, and else the compact form"],
  column: ["Column", "Titles in a column before the code"],
  compact: ["Compact", "A thin bar, and a title after each block's first line"],
  line: ["Current Line", "Only a note after the line at the cursor"],
} as const;
type Style = keyof typeof STYLES;

export type Form = { kind: "column"; width: number } | { kind: "compact" | "line" };

function styleOf(document?: vscode.TextDocument): Style {
  return vscode.workspace.getConfiguration(undefined, document).get<Style>(SETTING, "auto");
}

export class Forms implements vscode.Disposable {
  readonly #changed = new vscode.EventEmitter<void>();
  /** Fires when an editor's form may have changed, other than with its text. */
  readonly onDidChange = this.#changed.event;

  /** The longest line of the text that each answer of the core describes. Between answers the form holds still. */
  readonly #longest = new WeakMap<State, number>();
  readonly #subscriptions: vscode.Disposable;
  #widths = [USUAL_WIDTH];
  #timer: NodeJS.Timeout | undefined;

  constructor(private readonly annotations: Annotations) {
    this.#subscriptions = vscode.Disposable.from(
      this.#changed,
      annotations.onDidChange(() => this.#watchWidths()),
      vscode.workspace.onDidChangeConfiguration((event) => {
        if (event.affectsConfiguration(SETTING) || event.affectsConfiguration("editor")) this.#changed.fire();
      }),
    );
    this.#watchWidths();
  }

  of(editor: vscode.TextEditor): Form {
    const style = styleOf(editor.document);
    if (style === "line") return { kind: "line" };
    // An editor without a column is part of another, such as a diff or a peek.
    if (style === "compact" || editor.viewColumn === undefined) return { kind: "compact" };
    const settings = vscode.workspace.getConfiguration("editor", editor.document);
    const wrap = settings.get("wordWrap", "off") as string;
    if (style === "column" && wrap === "off") return { kind: "column", width: WIDEST };

    const pixels = this.#widths[editor.viewColumn - 1] ?? USUAL_WIDTH;
    const characters = charactersIn(pixels, settings.get("fontSize", 14), settings.get("minimap.enabled", true));
    const longest = this.#longestIn(editor);
    const wrapsAnyway = wrap !== "off" && wrap !== "on" && longest > settings.get("wordWrapColumn", 80);
    const width = wrapsAnyway ? 0 : columnWidth(characters, longest);
    return width > 0 ? { kind: "column", width } : { kind: "compact" };
  }

  dispose(): void {
    clearInterval(this.#timer);
    this.#subscriptions.dispose();
  }

  #longestIn({ document, options }: vscode.TextEditor): number {
    const state = this.annotations.get(document)?.state;
    let longest = state && this.#longest.get(state);
    if (longest !== undefined) return longest;
    longest = 0;
    for (const line of document.getText().split(/\r?\n/))
      longest = Math.max(longest, widthOf(line, Number(options.tabSize)));
    if (state) this.#longest.set(state, longest);
    return longest;
  }

  #watchWidths(): void {
    const wanted = vscode.window.visibleTextEditors.some(({ document }) => this.annotations.get(document));
    if (wanted === (this.#timer !== undefined)) return;
    clearInterval(this.#timer);
    this.#timer = wanted ? setInterval(() => this.#measure(), POLL_MS) : undefined;
    if (wanted) void this.#measure();
  }

  async #measure(): Promise<void> {
    const { executeCommand } = vscode.commands;
    if (styleOf() === "compact" || styleOf() === "line") return;
    let layout = await executeCommand<Layout>("vscode.getEditorLayout");
    // A lone group is reported by its height until it is declared a row of one, which looks the same.
    if (layout.orientation !== 0 && widthsOf(layout).length === 1 && vscode.window.tabGroups.all.length === 1) {
      await executeCommand("vscode.setEditorLayout", { orientation: 0, groups: [{}] });
      layout = await executeCommand<Layout>("vscode.getEditorLayout");
    }
    // Groups that are stacked are taken to be as wide as the widest one was.
    const widths = widthsOf(layout).map((width) => width ?? Math.max(...this.#widths));
    if (String(widths) === String(this.#widths)) return;
    this.#widths = widths;
    this.#changed.fire();
  }
}

export function chooseStyle(): vscode.Disposable {
  return vscode.commands.registerCommand("tracelet.chooseBlameStyle", async () => {
    const items = Object.entries(STYLES).map(([style, [label, detail]]) => ({
      label,
      detail,
      description: style === styleOf() ? "current" : undefined,
      style,
    }));
    const chosen = await vscode.window.showQuickPick(items, { placeHolder: "How should AI Blame look?" });
    if (chosen) await setSetting(SETTING, chosen.style);
  });
}
