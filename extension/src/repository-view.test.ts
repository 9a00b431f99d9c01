import { afterEach, expect, test, vi } from "vitest";
import { CoreError } from "../../wasm/js/client.ts";
import { RepositoryView } from "./repository-view.ts";

// Real VS Code cannot be made to ask for rows at a chosen moment, so here the test asks.
vi.mock("vscode", () => ({
  EventEmitter: class {
    fire() {}
  },
  Disposable: { from() {} },
  TreeItemCollapsibleState: {},
  commands: { registerCommand() {}, executeCommand() {} },
  window: {
    createTreeView: () => ({ visible: true, onDidChangeVisibility() {} }),
    onDidChangeActiveTextEditor() {},
    withProgress: (_, work) => work(),
  },
}));
vi.mock("./watch.ts", () => ({
  Watch: class {
    set() {}
  },
}));

afterEach(() => vi.useRealTimers());

/** A view that has begun to read, by default in the background. That reading lasts until `finish`, and later ones take no time. */
async function reading(begin = (tree) => tree.refreshSoon()) {
  vi.useFakeTimers();
  const contents = (key) => ({ rows: [{ key }], mode: key });
  let end: () => void;
  const read = vi.fn(async () => contents("new"));
  read.mockImplementationOnce(
    (_, signal) =>
      new Promise((resolve, reject) => {
        end = () => (signal.aborted ? reject(new CoreError("cancelled", "cancelled")) : resolve(contents("old")));
      }),
  );
  const tree = new RepositoryView("view", { core: { read: async () => ({}) } }, read);
  tree.root = "/shop";
  const first = begin(tree);
  await vi.runOnlyPendingTimersAsync();
  async function finish() {
    end();
    await vi.runOnlyPendingTimersAsync();
  }
  return { tree, first, finish, keys: async () => (await tree.getChildren()).map(({ key }) => key) };
}

test("what was read in the background is drawn", async () => {
  const { finish, keys } = await reading();
  await finish();
  expect(await keys()).toEqual(["old"]);
});

test.each(["restart", "refresh"])("after a %s, a reading that began earlier shows nothing", async (method) => {
  const { tree, finish, keys } = await reading();
  tree[method]();
  await finish();
  expect(tree.view.message).toBe("");
  expect(await keys()).toEqual(["new"]);
});

test("rows that were asked for before a restart are the new ones", async () => {
  const { tree, first, finish } = await reading((tree) => tree.getChildren());
  tree.restart();
  await finish();
  expect(await first).toMatchObject([{ key: "new" }]);
});

test("a reading that the user cancels says so", async () => {
  const { tree, finish, keys } = await reading();
  tree.cancel();
  await finish();
  expect(await keys()).toEqual([]);
  expect(tree.view.message).toBe("Cancelled. Press Refresh to try again.");
});
