import * as vscode from "vscode";
import { Annotations } from "./annotations.ts";
import { blameCommands } from "./commands.ts";
import { compare } from "./compare.ts";
import { Core } from "./core.ts";
import { decisions } from "./decisions/index.ts";
import { Diagnoses } from "./diagnoses.ts";
import type { Feature } from "./feature.ts";
import { firstRun } from "./first-run.ts";
import { forget } from "./forget.ts";
import { chooseStyle, Forms } from "./forms.ts";
import { hover } from "./hover.ts";
import { importing } from "./import.ts";
import { Markers } from "./markers.ts";
import { pack } from "./pack.ts";
import { Panel } from "./panel.ts";
import { PastSessions } from "./past-sessions.ts";
import { personEdit } from "./person-edit.ts";
import { Repositories } from "./repositories.ts";
import { retitle } from "./retitle.ts";
import { reuse } from "./reuse.ts";
import { reveal } from "./reveal.ts";
import { revert } from "./revert.ts";
import { review } from "./review.ts";
import { search } from "./search.ts";
import { StatusItem } from "./status-item.ts";
import { sync } from "./sync.ts";
import { tree } from "./tree.ts";

const FEATURES: Feature[] = [
  ({ annotations, forms }) => new Markers(annotations, forms),
  chooseStyle,
  ({ annotations }) => new StatusItem(annotations),
  blameCommands,
  hover,
  compare,
  reveal,
  tree,
  review,
  revert,
  search,
  reuse,
  retitle,
  forget,
  pack,
  decisions,
  sync,
  importing,
  personEdit,
  firstRun,
];

/** Nothing here loads the module or reads a repository: that waits until someone needs it, or has left blame on. */
export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("Tracelet", { log: true });
  const core = new Core(context.extensionPath, log);
  const annotations = new Annotations(core, context.workspaceState);
  const forms = new Forms(annotations);
  const diagnoses = new Diagnoses(core);
  const pastSessions = new PastSessions(core);
  const panel = new Panel(context.extensionUri, annotations, forms, core, diagnoses, pastSessions);
  const services = {
    context,
    core,
    annotations,
    forms,
    diagnoses,
    pastSessions,
    panel,
    repositories: new Repositories(core),
  };
  const features = FEATURES.map((feature) => feature(services));
  context.subscriptions.push(annotations, forms, diagnoses, pastSessions, panel, ...features, core, log);
}
