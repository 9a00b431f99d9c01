import * as vscode from "vscode";
import type { Annotation } from "./annotation.ts";
import type { Annotations } from "./annotations.ts";
import { canBlame } from "./source.ts";
import { plural } from "./words.ts";

/** The status bar's AI Blame switch. While blame is shown it counts the file's traced lines. */
export class StatusItem implements vscode.Disposable {
  readonly #item = vscode.window.createStatusBarItem("blame", vscode.StatusBarAlignment.Right, 101);
  readonly #subscriptions: vscode.Disposable;

  constructor(private readonly annotations: Annotations) {
    this.#item.name = "AI Blame";
    this.#item.command = "tracelet.toggleBlame";
    this.#subscriptions = vscode.Disposable.from(
      this.#item,
      annotations.onDidChange(() => this.#draw()),
      vscode.window.onDidChangeActiveTextEditor(() => this.#draw()),
    );
    this.#draw();
  }

  dispose(): void {
    this.#subscriptions.dispose();
  }

  #draw(): void {
    const document = vscode.window.activeTextEditor?.document;
    if (!document || !canBlame(document)) {
      this.#item.hide();
      return;
    }
    const annotation = this.annotations.active;
    const [icon, label] = summary(annotation);
    const action = annotation ? "Hide AI Blame" : "Show which prompts wrote this file";
    this.#item.text = `$(${icon}) ${label}`;
    this.#item.tooltip = action;
    this.#item.accessibilityInformation = { label: `${label}. ${action}`, role: "button" };
    this.#item.show();
  }
}

function summary(annotation: Annotation | undefined): [icon: string, label: string] {
  const state = annotation?.state;
  switch (state?.kind) {
    case undefined:
      return ["sparkle", "AI Blame"];
    case "loading":
      return ["loading~spin", "AI Blame"];
    case "failed":
      return ["warning", "AI Blame: unavailable"];
    case "ready": {
      const traced = state.lines.traced.toLocaleString("en");
      if (annotation?.only) return ["filter", `AI Blame: ${traced} traced in ${annotation.only}`];
      return ["sparkle-filled", `AI Blame: ${traced} of ${plural(state.lines.length, "line")}`];
    }
  }
}
