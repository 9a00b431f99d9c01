// Searches prompts and replies in every repository of the window, as the user types.

import { basename } from "node:path";
import * as vscode from "vscode";
import { failureOf } from "./core.ts";
import { command, type Feature, type Services } from "./feature.ts";
import type { Target } from "./protocol.ts";
import { SHOW_PROMPT } from "./reveal.ts";
import { age, facts, label, plural } from "./words.ts";

const MOST_HITS = 100;

interface Item extends vscode.QuickPickItem {
  target: Target;
  time: number;
  partial: boolean;
  score: number;
}

export const search: Feature = (services) => command(services, "tracelet.search", () => open(services));

function open({ core, repositories }: Services): void {
  const picker = vscode.window.createQuickPick<Item>();
  const closed = new AbortController();
  let roots: string[] | undefined;
  let accepted = false;

  async function find(query: string): Promise<void> {
    roots ??= await repositories.all();
    const items: Item[] = [];
    let total = 0;
    for (const root of roots) {
      const found = await core.read("search", { dir: root, query, ranked: true, limit: MOST_HITS }, closed.signal);
      total += found.total;
      for (const hit of found.hits) {
        const { title, timestamp, excerpt, tasklet = "", session_id, prompt_id, partial = false, score = 0 } = hit;
        items.push({
          label: label(title),
          description: facts(
            age(timestamp),
            roots.length > 1 && label(basename(root)),
            !tasklet && "changed nothing",
            partial && "some of the words",
          ),
          detail: excerpt === title ? undefined : label(excerpt),
          // The core has matched more text than the picker sees.
          alwaysShow: true,
          target: { root, id: tasklet, session: session_id, prompt: prompt_id },
          time: Date.parse(timestamp),
          partial,
          score,
        });
      }
    }
    items.sort((a, b) => Number(a.partial) - Number(b.partial) || b.score - a.score || b.time - a.time);
    picker.items = items.slice(0, MOST_HITS);
    const order = query.trim() ? "best" : "newest";
    picker.title =
      total > MOST_HITS ? `The ${order} ${MOST_HITS} of ${plural(total, "prompt")}` : plural(total, "prompt");
  }

  /** One search is in flight at a time, and the last one is for what the box holds. */
  async function update(): Promise<void> {
    if (picker.busy) return;
    picker.busy = true;
    try {
      for (let query: string | undefined; query !== picker.value; ) {
        query = picker.value;
        await find(query);
      }
    } catch (error) {
      if (closed.signal.aborted) return;
      picker.items = [];
      picker.title = `The search failed: ${failureOf(error).message}`;
    }
    picker.busy = false;
    if (accepted) go(picker.items[0]);
    accepted = false;
  }

  function go(item: Item | undefined): void {
    if (!item) return;
    picker.hide();
    void vscode.commands.executeCommand(item.target.id ? "tracelet.goToCode" : SHOW_PROMPT, item);
  }

  picker.placeholder = "Search prompts and replies";
  picker.matchOnDetail = true;
  // VS Code would put the rows whose label matches first. Its types do not have this switch yet.
  Object.assign(picker, { sortByLabel: false });
  picker.onDidChangeValue(update);
  picker.onDidAccept(() => {
    // The rows on show answer an older query, so Enter waits for the new ones.
    accepted = picker.busy;
    if (!accepted) go(picker.selectedItems[0] ?? picker.items[0]);
  });
  picker.onDidHide(() => {
    closed.abort();
    picker.dispose();
  });
  picker.show();
  void update();
}
