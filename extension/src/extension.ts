import * as vscode from "vscode";
import { Annotations } from "./annotations.ts";
import { Column } from "./column.ts";
import { registerCommands } from "./commands.ts";
import { Core } from "./core.ts";
import { registerHover } from "./hover.ts";
import { Panel } from "./panel.ts";
import { StatusItem } from "./status-item.ts";

/**
 * Wires the parts together. `Annotations` holds the state, and the column,
 * hover, panel and status item each draw it. Nothing here loads the module or
 * reads a repository: that waits until someone asks for blame.
 */
export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("Tracelet", { log: true });
  const core = new Core(context.extensionPath, log);
  const annotations = new Annotations(core);
  const panel = new Panel(context.extensionUri, annotations, core);
  context.subscriptions.push(
    annotations,
    panel,
    new Column(annotations),
    new StatusItem(annotations),
    registerHover(annotations),
    registerCommands(annotations, panel),
    core,
    log,
  );
}
