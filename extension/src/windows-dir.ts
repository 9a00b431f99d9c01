import { readdir, readFile, realpath, stat } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";

/**
 * What the core's `status` gives as `windows_dir` for a file, found without
 * loading the core: nearly every save has nothing to report.
 */
export async function windowsDir(file: string): Promise<string | undefined> {
  for (let folder = await realpath(dirname(file)); ; folder = dirname(folder)) {
    let gitDir = join(folder, ".git");
    const info = await stat(gitDir).catch(() => undefined);
    if (info) {
      if (info.isFile()) gitDir = resolve(folder, (await readFile(gitDir, "utf8")).replace(/^gitdir: |[\r\n]+$/g, ""));
      const common = await readFile(join(gitDir, "commondir"), "utf8").catch(() => "");
      return resolve(gitDir, common.trimEnd(), "tracelet", "state", "windows");
    }
    if (folder === dirname(folder)) return undefined;
  }
}

/** Whether an agent's tool call may be under way in a file's repository. */
export async function hasOpenWindow(file: string): Promise<boolean> {
  const folder = await windowsDir(file);
  return folder !== undefined && (await readdir(folder).catch(() => [])).length > 0;
}
