import * as vscode from "vscode";
import type { Scope } from "./annotation.ts";
import type { Services } from "./feature.ts";
import { selectedLines } from "./lines.ts";
import { canBlame } from "./source.ts";

/** What hover links run. It is private, so the manifest leaves it out. */
export const OPEN_TASKLET = "_tracelet.openTasklet";

/** Names a document in a link. VS Code decodes a link's arguments twice, which would garble a URI. */
export function linkKey(document: vscode.TextDocument): string {
  return Buffer.from(document.uri.toString()).toString("base64url");
}

/** Registers the commands that switch and walk blame, and keeps the context keys that their menus and keys depend on. */
export function blameCommands({ annotations, panel }: Services): vscode.Disposable {
  async function show(document: vscode.TextDocument | undefined, scope?: Scope): Promise<void> {
    if (document && canBlame(document)) annotations.show(document, scope);
    // Where there is nothing to blame, the panel says why.
    await panel.reveal();
  }

  function hide(document: vscode.TextDocument | undefined): void {
    if (document) annotations.hide(document);
  }

  function goToBlock(direction: "next" | "previous"): void {
    const editor = vscode.window.activeTextEditor;
    const blocks = annotations.active?.lines?.blocks;
    if (!editor || !blocks) return;
    const { line } = editor.selection.active;
    const block =
      direction === "next"
        ? (blocks.find(({ start }) => start > line) ?? blocks[0])
        : (blocks.findLast(({ end }) => end < line) ?? blocks.at(-1));
    if (block) moveTo(editor, block.start);
  }

  async function openTasklet(key: string, line: number, id: string): Promise<void> {
    const shown = vscode.window.visibleTextEditors.find((editor) => linkKey(editor.document) === key);
    if (!shown) return;
    // One side of a diff stays in it.
    moveTo(shown.viewColumn ? await vscode.window.showTextDocument(shown.document, shown.viewColumn) : shown, line);
    // The panel takes a round trip to reveal, by which time the move has cleared the old pick.
    await panel.reveal();
    annotations.pick(id);
  }

  const context = new Map<string, string>();
  function setContext(key: string, value: unknown): void {
    if (context.get(key) === JSON.stringify(value)) return;
    context.set(key, JSON.stringify(value));
    void vscode.commands.executeCommand("setContext", key, value);
  }
  function updateContext(): void {
    // `resourcePath` is spelled as the system does for a local file, and as a URI does for a remote one.
    const paths = annotations.documents.flatMap(({ uri }) => [uri.fsPath, uri.path]);
    setContext("tracelet.blamedPaths", paths);
    setContext("tracelet.hasBlocks", annotations.active?.lines !== undefined);
  }
  updateContext();

  const { registerCommand } = vscode.commands;
  return vscode.Disposable.from(
    registerCommand("tracelet.showBlame", (uri?: unknown) => show(documentOf(uri))),
    registerCommand("tracelet.hideBlame", (uri?: unknown) => hide(documentOf(uri))),
    registerCommand("tracelet.toggleBlame", (uri?: unknown) => {
      const document = documentOf(uri);
      return annotations.get(document) ? hide(document) : show(document);
    }),
    registerCommand("tracelet.blameSelection", () => {
      const editor = vscode.window.activeTextEditor;
      return show(editor?.document, { span: editor && selectedLines(editor.selection) });
    }),
    registerCommand("tracelet.nextBlock", () => goToBlock("next")),
    registerCommand("tracelet.previousBlock", () => goToBlock("previous")),
    registerCommand(OPEN_TASKLET, openTasklet),
    annotations.onDidChange(updateContext),
    annotations.onDidMove(updateContext),
  );
}

/** A title button passes its own file, which need not be the active one. */
function documentOf(uri: unknown): vscode.TextDocument | undefined {
  if (!(uri instanceof vscode.Uri)) return vscode.window.activeTextEditor?.document;
  return vscode.workspace.textDocuments.find((document) => document.uri.toString() === uri.toString());
}

export function moveTo(editor: vscode.TextEditor, line: number): void {
  const selection = new vscode.Selection(line, 0, line, 0);
  editor.selection = selection;
  editor.revealRange(selection, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
}
