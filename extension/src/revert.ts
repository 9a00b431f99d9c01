// Reverting a tasklet, once the user has seen what that would do.

import { randomUUID } from "node:crypto";
import * as vscode from "vscode";
import type { Reverted, RevertParams } from "../../wasm/js/api.ts";
import { withProgress } from "./core.ts";
import { command, type Feature, reporting, taskletCommand, tell } from "./feature.ts";
import type { Target } from "./protocol.ts";
import { fileUri } from "./repositories.ts";
import { serve } from "./versions.ts";
import { oneLine, plural, some, unlinked } from "./words.ts";

const SCHEME = "tracelet-revert";

/** A revert on show, which waits for an answer. */
interface Preview {
  title: string;
  /** Each document's bytes in base64, by its URI's query. */
  contents: Map<string, string>;
  answer: (go: boolean) => void;
}

function conflictsOf({ conflicts, in_the_way }: Reverted): string {
  const names = in_the_way.map(({ title }) => `"${title}"`);
  if (conflicts.some(({ untraced }) => untraced)) names.push("a change that no tasklet made");
  return `In the way: ${some(names)}. ${some(conflicts.map(({ path, reason }) => `${path} ${reason}`))}.`;
}

export const revert: Feature = (services) => {
  const { core } = services;
  const { executeCommand } = vscode.commands;
  const { tabGroups } = vscode.window;
  let preview: Preview | undefined;

  const isPreview = (tab: vscode.Tab | undefined): boolean => !!preview && !!tab?.label.startsWith(preview.title);
  const updateContext = (): unknown =>
    executeCommand("setContext", "tracelet.inRevertPreview", isPreview(tabGroups.activeTabGroup.activeTab));

  /** The core reads saved files, and an editor with unsaved text would write the tasklet back. */
  async function saved({ root, id }: Target): Promise<boolean> {
    const dirty = vscode.workspace.textDocuments.filter(({ isDirty }) => isDirty);
    if (dirty.length === 0) return true;
    const { files } = await withProgress("Looking for the files…", (signal) =>
      core.read("locate", { dir: root, id }, signal),
    );
    const own = new Set(
      files.flatMap(({ now, from }) => [now ?? [], from ?? []].flat()).map((path) => fileUri(root, path).toString()),
    );
    const documents = dirty.filter(({ uri }) => own.has(uri.toString()));
    if (documents.length === 0) return true;
    const question = `The tasklet has ${plural(documents.length, "file")} with unsaved changes.`;
    if (!(await vscode.window.showWarningMessage(question, { modal: true }, "Save and Continue"))) return false;
    return (await Promise.all(documents.map((document) => document.save()))).every(Boolean);
  }

  async function dismiss(): Promise<void> {
    const tabs = tabGroups.all.flatMap((group) => group.tabs).filter(isPreview);
    preview?.answer(false);
    preview = undefined;
    await tabGroups.close(tabs);
  }

  /** Shows the files as they would be. The question is no dialog, so that they can be read. */
  async function confirm(root: string, plan: Reverted, verb: string): Promise<boolean> {
    await dismiss();
    const contents = new Map<string, string>();
    const document = (path: string, content = ""): vscode.Uri => {
      const query = randomUUID();
      contents.set(query, content);
      return vscode.Uri.from({ scheme: SCHEME, path: `/${path}`, query });
    };
    const rows = plan.files.map(({ path, from, status, before, after }) => [
      fileUri(root, path),
      status === "added" ? undefined : document(from ?? path, before),
      status === "deleted" ? undefined : document(path, after),
    ]);
    const title = `${verb} preview: ${oneLine(plan.title)}`;
    const answered = new Promise<boolean>((answer) => {
      preview = { title, contents, answer };
    });
    const own = preview;
    await executeCommand("vscode.changes", title, rows);
    updateContext();

    const question = `${verb} "${plan.title}" in ${plural(plan.files.length, "file")}? ${(plan.warnings ?? []).map((text) => `Note: ${text}.`).join(" ")}`;
    const asked =
      plan.conflicts.length === 0
        ? vscode.window.showInformationMessage(unlinked(question), verb, "Cancel")
        : vscode.window.showWarningMessage(
            unlinked(`${question} ${conflictsOf(plan)}`),
            `${verb} with Conflicts`,
            "Cancel",
          );
    // Closing the notification answers nothing: the preview has a button too.
    void asked.then((choice) => choice && own?.answer(choice !== "Cancel"));
    const go = await answered;
    if (preview === own) await dismiss();
    return go;
  }

  async function write(target: Target, params: RevertParams): Promise<void> {
    const done = await vscode.window.withProgress(
      { title: "Reverting…", location: vscode.ProgressLocation.Window },
      () => core.write("revert", params),
    );
    if (!done.written) return tell(`Nothing was written. ${done.conflicts.length > 0 ? conflictsOf(done) : ""}`);
    // An agent's shell call that is under way would claim these changes.
    const paths = done.files.flatMap(({ path, from }) => (from ? [from, path] : [path]));
    await core.record(params.dir, { event: "person-edit", paths });
    void executeCommand("tracelet.refreshReview");
    const marked = done.conflicts.find((conflict) => conflict.marked);
    if (marked) await executeCommand("vscode.open", fileUri(params.dir, marked.path));
    const rest =
      done.conflicts.length > 0 ? ` Left for you to settle: ${some(done.conflicts.map(({ path }) => path))}.` : "";
    if (params.undo) return tell(`Put back "${done.title}".${rest}`);
    const choice = await vscode.window.showInformationMessage(unlinked(`Reverted "${done.title}".${rest}`), "Undo");
    if (choice) await reporting(services, () => run(target, true));
  }

  async function run(target: Target, undo: boolean): Promise<void> {
    const params = { dir: target.root, id: target.id, undo };
    if (!(await saved(target))) return;
    const plan = await withProgress("Working out the revert…", (signal) =>
      core.read("revert", { ...params, dry_run: true, with_contents: true }, signal),
    );
    if (plan.files.length === 0) {
      const nothing = undo
        ? `Nothing of "${plan.title}" is left to put back.`
        : `Nothing is left to revert of "${plan.title}".`;
      return tell(plan.conflicts.length > 0 ? conflictsOf(plan) : [nothing, ...(plan.warnings ?? [])].join(" "));
    }
    const conflicts = plan.conflicts.length > 0;
    // An undo that goes smoothly only brings back what the user has just seen.
    const go = (undo && !conflicts) || (await confirm(target.root, plan, undo ? "Put Back" : "Revert"));
    if (go && (await saved(target))) await write(target, { ...params, conflicts, plan: plan.plan });
  }

  return vscode.Disposable.from(
    serve(SCHEME, async ({ query }) => preview?.contents.get(query)),
    taskletCommand(services, "tracelet.revertTasklet", (target) => run(target, false)),
    command(services, "_tracelet.applyRevert", () => preview?.answer(true)),
    tabGroups.onDidChangeTabs(({ closed }) => {
      if (closed.some(isPreview)) preview?.answer(false);
      updateContext();
    }),
    tabGroups.onDidChangeTabGroups(updateContext),
  );
};
