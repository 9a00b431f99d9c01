// Forgetting a tasklet, a prompt or a session, once the user has seen what goes.

import * as vscode from "vscode";
import type { Forgot } from "../../wasm/js/api.ts";
import { withProgress } from "./core.ts";
import { command, type Feature, targetIn, taskletCommand, tell } from "./feature.ts";
import { oneLine, plural } from "./words.ts";

const FORGET = "Forget";
const WITH_FILES = "Forget with File Versions";
/** A dialog does not scroll. */
const MOST_LINES = 8;

function list(heading: string, lines: string[]): string {
  if (lines.length === 0) return "";
  const shown = lines.slice(0, MOST_LINES).map((line) => `• ${oneLine(line)}`);
  if (shown.length < lines.length) shown.push(`and ${lines.length - shown.length} more`);
  return [heading, ...shown].join("\n");
}

function detailOf({ prompts, summaries, copies, versions, remains }: Forgot): string {
  const titles = prompts.map(({ title, prompt_id }) => title || prompt_id);
  const paths = [...new Set(versions.map(({ path }) => path || "a scanned file"))];
  return [
    list(`This erases ${plural(prompts.length, "prompt")}, with replies and questions:`, titles),
    summaries.length > 0 && "The summary that a model wrote goes too.",
    list("So does the copy in:", copies),
    list(`"${WITH_FILES}" also erases ${plural(versions.length, "stored version")} that git does not have, of:`, paths),
    "This cannot be undone. Lines stay attributed.",
    ...remains,
  ]
    .filter(Boolean)
    .join("\n\n");
}

export const forget: Feature = (services) => {
  const { core, panel } = services;

  async function confirm(what: string, dir: string, id: string): Promise<void> {
    const going = await withProgress("Finding what would go…", (signal) =>
      core.read("forget", { dir, id, files: true, dry_run: true }, signal),
    );
    const choices = [
      ...(going.prompts.length + going.tasklets.length > 0 ? [FORGET] : []),
      ...(going.versions.length > 0 ? [WITH_FILES] : []),
    ];
    if (choices.length === 0) return tell(`This ${what} is already forgotten.`);
    const options = { modal: true, detail: detailOf(going) };
    const choice = await vscode.window.showWarningMessage(`Forget this ${what}?`, options, ...choices);
    if (!choice) return;
    try {
      const { synced, warnings = [] } = await vscode.window.withProgress(
        { title: "Forgetting…", location: vscode.ProgressLocation.Window },
        () => core.write("forget", { dir, id, files: choice === WITH_FILES }),
      );
      tell(
        [`Forgot the ${what}.`, ...(synced ? ["Sync to remove it from the remote too."] : []), ...warnings].join(" "),
      );
    } finally {
      panel.reset();
      void vscode.commands.executeCommand("tracelet.refreshTasklets");
    }
  }

  return vscode.Disposable.from(
    taskletCommand(services, "tracelet.forgetTasklet", ({ root, id }) => confirm("tasklet", root, id)),
    command(services, "tracelet.forgetPrompt", (argument) => {
      const { root, session, prompt } = targetIn(argument) ?? {};
      return root && session && prompt && confirm("prompt", root, `${session}/${prompt}`);
    }),
    command(services, "tracelet.forgetSession", (argument) => {
      const { root, session } = targetIn(argument) ?? {};
      return root && session && confirm("session", root, `${session}/`);
    }),
  );
};
