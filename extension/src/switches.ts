import { sep } from "node:path";
import * as vscode from "vscode";
import { setSetting } from "./settings.ts";

const KEY = "blameSwitches";
const EVERY_FILE = "tracelet.blameEveryFile";
/** The switches that were set longest ago are forgotten. */
const MOST = 500;

/** For which files blame is on. It outlasts the window, and follows a rename in the Explorer. */
export class Switches implements vscode.Disposable {
  /** The files for which the user chose otherwise than the setting. */
  #chosen: Map<string, boolean>;
  readonly #subscriptions: vscode.Disposable;

  constructor(
    private readonly memory: vscode.Memento,
    private readonly changed: () => void,
  ) {
    this.#chosen = new Map(memory.get<[string, boolean][]>(KEY, []));
    this.#subscriptions = vscode.Disposable.from(
      vscode.workspace.onDidRenameFiles(({ files }) => {
        this.#keep([...this.#chosen].map(([path, on]) => [renamed(path, files), on]));
      }),
      vscode.workspace.onDidChangeConfiguration((event) => {
        if (event.affectsConfiguration(EVERY_FILE)) this.#keep([]);
      }),
      vscode.commands.registerCommand("tracelet.toggleBlameEveryFile", () => setSetting(EVERY_FILE, !everyFile())),
    );
  }

  isOn(path: string): boolean {
    return this.#chosen.get(path) ?? everyFile();
  }

  set(paths: string[], on: boolean): void {
    const others = [...this.#chosen].filter(([path]) => !paths.includes(path));
    this.#keep(on === everyFile() ? others : [...others, ...paths.map((path): [string, boolean] => [path, on])]);
  }

  dispose(): void {
    this.#subscriptions.dispose();
  }

  #keep(switches: [string, boolean][]): void {
    this.#chosen = new Map(switches.slice(-MOST));
    void this.memory.update(KEY, [...this.#chosen]);
    this.changed();
  }
}

function everyFile(): boolean {
  return vscode.workspace.getConfiguration().get(EVERY_FILE, false);
}

function renamed(path: string, renames: vscode.FileRenameEvent["files"]): string {
  const rename = renames.find(({ oldUri }) => `${path}${sep}`.startsWith(`${oldUri.fsPath}${sep}`));
  return rename ? rename.newUri.fsPath + path.slice(rename.oldUri.fsPath.length) : path;
}
