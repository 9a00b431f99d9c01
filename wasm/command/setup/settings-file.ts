// Another program's settings file, changed without disturbing anything else about it.

import { isUtf8 } from "node:buffer";
import * as fs from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { whenFree } from "../../js/windows.ts";
import type { Changes } from "./changes.ts";
import { SetupError } from "./target.ts";

export interface SettingsFile {
  path: string;
  exists: boolean;
  /** Without the byte order mark. */
  text: string;
  bom: boolean;
  /** Latin-1 stands for any encoding that is not UTF-8: it gives every byte back as it was. */
  encoding: "utf8" | "latin1";
}

const bom = Buffer.from("\ufeff");

export function readSettings(path: string): SettingsFile {
  let bytes: Buffer;
  try {
    bytes = fs.readFileSync(path);
  } catch (cause) {
    if (codeOf(cause) === "ENOENT") return { path, exists: false, text: "", bom: false, encoding: "utf8" };
    throw new SetupError(`cannot read ${path} (${codeOf(cause)})`, "Check that it is a file which you may read.");
  }
  if (bytes.includes(0)) throw new SetupError(`${path} is UTF-16, or not text`, "Save it as UTF-8.");
  const marked = bytes.subarray(0, bom.length).equals(bom);
  const encoding = isUtf8(bytes) ? "utf8" : "latin1";
  return { path, exists: true, text: bytes.toString(encoding, marked ? bom.length : 0), bom: marked, encoding };
}

/**
 * Replaces the text in one step, so that a crash leaves the old file or the new. Links, permissions and the
 * owner stay. `byHand` tells the user what to do instead if the file cannot be written.
 */
export function writeSettings(file: SettingsFile, text: string, byHand: string, changes: Changes): void {
  try {
    const target = followLinks(file.path);
    const old = fs.statSync(target, { throwIfNoEntry: false });
    // A rename would replace a read-only file, which its owner made so on purpose.
    if (old && !(old.mode & 0o222)) throw new Error("it is read-only");
    for (const path of [target, dirname(target)].filter(fs.existsSync)) fs.accessSync(path, fs.constants.W_OK);
    changes.make({ [file.path]: file.exists ? "change" : "create" }, () => replace(file, text, target, old));
  } catch (cause) {
    throw new SetupError(`cannot write ${file.path}: ${(cause as Error).message}`, byHand);
  }
}

function replace(file: SettingsFile, text: string, target: string, old: fs.Stats | undefined): void {
  let draft: string | undefined;
  try {
    fs.mkdirSync(dirname(target), { recursive: true });

    const name = join(dirname(target), `.${basename(target)}.${process.pid}.tmp`);
    // Settings hold API keys, so the draft is private until it has the old file's permissions.
    const descriptor = fs.openSync(name, "wx", old ? 0o600 : 0o666);
    draft = name;
    try {
      fs.writeFileSync(descriptor, Buffer.concat([...(file.bom ? [bom] : []), Buffer.from(text, file.encoding)]));
      if (old) inherit(descriptor, old);
      fs.fsyncSync(descriptor);
    } finally {
      fs.closeSync(descriptor);
    }
    whenFree(() => fs.renameSync(name, target));
  } catch (cause) {
    if (draft) fs.rmSync(draft, { force: true });
    throw cause;
  }
}

function inherit(descriptor: number, old: fs.Stats): void {
  const draft = fs.fstatSync(descriptor);
  if (draft.uid !== old.uid || draft.gid !== old.gid) fs.fchownSync(descriptor, old.uid, old.gid);
  fs.fchmodSync(descriptor, old.mode);
}

/** Also follows a link whose target does not exist yet. */
function followLinks(path: string): string {
  if (fs.existsSync(path)) return fs.realpathSync(path);
  if (!fs.lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) return path;
  return followLinks(resolve(fs.realpathSync(dirname(path)), fs.readlinkSync(path)));
}

function codeOf(cause: unknown): string | undefined {
  return (cause as NodeJS.ErrnoException).code;
}
