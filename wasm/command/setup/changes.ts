/** The one way that the set-up changes files, so that a dry run cannot differ from a real one. */
export class Changes {
  /** Such as "change /home/me/.codex/hooks.json". */
  readonly planned: string[] = [];

  constructor(readonly dryRun: boolean = false) {}

  /** Notes what an action does to some files, and carries it out unless this is a dry run. */
  make<T>(files: Record<string, "create" | "change" | "delete">, action: () => T): T | undefined {
    this.planned.push(...Object.entries(files).map(([path, verb]) => `${verb} ${path}`));
    return this.dryRun ? undefined : action();
  }
}
