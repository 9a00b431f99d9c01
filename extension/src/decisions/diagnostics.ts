import { basename, dirname } from "node:path";
import * as vscode from "vscode";
import type { PredicateProblem } from "../../../wasm/js/api.ts";
import { failureOf } from "../core.ts";
import type { Services } from "../feature.ts";

const TYPING_MS = 300;

/** Shows the problems of each open predicate. Those with its source and targets are known only for the saved text. */
export class Diagnostics implements vscode.Disposable {
  readonly #collection = vscode.languages.createDiagnosticCollection("tracelet");
  readonly #timers = new Map<vscode.TextDocument, NodeJS.Timeout>();
  readonly #subscriptions: vscode.Disposable;

  constructor(private readonly services: Services) {
    this.#subscriptions = vscode.Disposable.from(
      this.#collection,
      vscode.workspace.onDidOpenTextDocument((document) => this.#schedule(document)),
      vscode.workspace.onDidChangeTextDocument(({ document }) => this.#schedule(document)),
      // Saving a source can make its predicate stale.
      vscode.workspace.onDidSaveTextDocument(() => this.refresh()),
      vscode.workspace.onDidCloseTextDocument((document) => {
        clearTimeout(this.#timers.get(document));
        this.#timers.delete(document);
        this.#collection.delete(document.uri);
      }),
    );
    this.refresh();
  }

  refresh(): void {
    for (const document of vscode.workspace.textDocuments) this.#schedule(document);
  }

  dispose(): void {
    for (const timer of this.#timers.values()) clearTimeout(timer);
    this.#subscriptions.dispose();
  }

  #schedule(document: vscode.TextDocument): void {
    if (document.uri.scheme !== "file" || !/^\..+\.predicate$/.test(basename(document.uri.fsPath))) return;
    clearTimeout(this.#timers.get(document));
    const timer = setTimeout(async () => {
      const problems = await this.#problems(document);
      if (this.#timers.get(document) !== timer) return;
      this.#collection.set(
        document.uri,
        problems.map((problem) => diagnostic(document, problem)),
      );
    }, TYPING_MS);
    this.#timers.set(document, timer);
  }

  async #problems(document: vscode.TextDocument): Promise<PredicateProblem[]> {
    const { core } = this.services;
    const params = { dir: dirname(document.uri.fsPath), paths: [document.uri.fsPath] };
    const problems: PredicateProblem[] = [];
    try {
      problems.push(...(await core.read("predicate_validate", { ...params, text: document.getText() })).problems);
      if (document.isDirty) return problems;
      problems.push(...(await core.read("predicate_check", params)).problems.filter(({ kind }) => kind !== "schema"));
    } catch (error) {
      const { code, message } = failureOf(error);
      if (code !== "no-repository") core.log.error(message);
    }
    return problems;
  }
}

function diagnostic(document: vscode.TextDocument, problem: PredicateProblem): vscode.Diagnostic {
  const line = document.lineAt(Math.min(Math.max(problem.line, 1), document.lineCount) - 1);
  const range = line.range.with(line.range.start.translate(0, line.firstNonWhitespaceCharacterIndex));
  // A predicate goes stale in the ordinary course of work, which is no reason for red ink.
  const isError = problem.severity === "error" && problem.kind === "schema";
  const severity = isError ? vscode.DiagnosticSeverity.Error : vscode.DiagnosticSeverity.Warning;
  const result = new vscode.Diagnostic(range, `${problem.message}: ${problem.mend}`, severity);
  return Object.assign(result, { source: "Tracelet", code: problem.kind });
}
