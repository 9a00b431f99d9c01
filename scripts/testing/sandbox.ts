import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

/** The project's folder. Found by the package's name, which holds in a bundle too. */
export const projectRoot: string = dirname(createRequire(import.meta.url).resolve("tracelet/package.json"));

/** Text by path. */
export type Files = Record<string, string>;

/** A temporary HOME, and an environment that has nothing of the user's but PATH. */
export class Sandbox {
  readonly root: string = realpathSync(mkdtempSync(join(tmpdir(), "tracelet-")));
  readonly home: string = join(this.root, "home");
  readonly env: Record<string, string> = {
    PATH: process.env.PATH ?? "",
    HOME: this.home,
    TMPDIR: join(this.root, "tmp"),
    XDG_CONFIG_HOME: join(this.home, ".config"),
    XDG_CACHE_HOME: join(this.home, ".cache"),
    XDG_DATA_HOME: join(this.home, ".local", "share"),
    XDG_STATE_HOME: join(this.home, ".local", "state"),
    GIT_CONFIG_NOSYSTEM: "1",
    // A loaded machine must not turn a window into a gap.
    TRACELET_WAIT_MS: "120000",
  };

  constructor() {
    mkdirSync(join(this.root, "tmp"));
    new Folder(this.home, this.env).write({
      ".gitconfig": "[user]\nname = Sample\nemail = sample@example.invalid\n[init]\ndefaultBranch = main\n",
    });
  }

  /** Makes a folder that is no repository. */
  folder(files: Files = {}): Folder {
    const folder = new Folder(mkdtempSync(join(this.root, "work-")), this.env);
    folder.write(files);
    return folder;
  }

  /** Makes a repository whose first commit holds the files, in `dir` if that is given. */
  repository(files: Files = {}, dir?: string): Folder {
    const folder = dir ? new Folder(dir, this.env) : this.folder();
    mkdirSync(folder.dir, { recursive: true });
    folder.write(files);
    folder.git("init", "--quiet");
    folder.commit("Start the project");
    return folder;
  }

  /** Makes a bare repository, and pushes a repository's branch to it as "origin". */
  publish(repository: Folder): Folder {
    const remote = this.folder();
    remote.git("init", "--quiet", "--bare");
    repository.git("remote", "add", "origin", remote.dir);
    repository.git("push", "--quiet", "--set-upstream", "origin", "HEAD");
    return remote;
  }

  clone(remote: Folder, dir?: string): Folder {
    const folder = dir ? new Folder(dir, this.env) : this.folder();
    remote.git("clone", "--quiet", ".", folder.dir);
    return folder;
  }

  /** A program that is shutting down can still add a file, which Node's own retries do not look for. */
  remove(attempts = 5): void {
    try {
      rmSync(this.root, { recursive: true, force: true, maxRetries: 5 });
    } catch (error) {
      if (attempts === 1) throw error;
      this.remove(attempts - 1);
    }
  }
}

/** A folder, and what a person does in it. A program that fails throws. */
export class Folder {
  constructor(
    readonly dir: string,
    private readonly env: Record<string, string>,
  ) {}

  path(name: string): string {
    return join(this.dir, name);
  }

  has(name: string): boolean {
    return existsSync(this.path(name));
  }

  read(name: string): string {
    return readFileSync(this.path(name), "utf8");
  }

  write(files: Files): void {
    for (const [name, text] of Object.entries(files)) {
      mkdirSync(dirname(this.path(name)), { recursive: true });
      writeFileSync(this.path(name), text);
    }
  }

  git(...args: string[]): string {
    return this.run(["git", ...args]);
  }

  /** Commits everything and returns the commit's id. */
  commit(message: string): string {
    this.git("add", "--all");
    this.git("commit", "--quiet", "--allow-empty", "--message", message);
    return this.git("rev-parse", "HEAD").trim();
  }

  /** Runs the built `tracelet` command. */
  tracelet(...args: string[]): string {
    return this.traceletWith(undefined, ...args);
  }

  traceletWith(input: string | undefined, ...args: string[]): string {
    return this.run([process.execPath, join(projectRoot, "dist", "tracelet.js"), ...args], input);
  }

  run([program = "", ...args]: string[], input?: string): string {
    return execFileSync(program, args, {
      cwd: this.dir,
      env: this.env,
      encoding: "utf8",
      maxBuffer: 1 << 28,
      input,
      stdio: [input === undefined ? "ignore" : "pipe", "pipe", "pipe"],
    });
  }
}

/** Polls until `probe` gives something truthy, and returns that. */
export async function until<T>(
  what: string,
  probe: () => T | Promise<T>,
  timeoutMs = 120_000,
): Promise<NonNullable<T>> {
  const deadline = Date.now() + timeoutMs;
  for (;;) {
    const value = await probe();
    if (value) return value;
    if (Date.now() > deadline) throw new Error(`gave up waiting for ${what}`);
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
}
