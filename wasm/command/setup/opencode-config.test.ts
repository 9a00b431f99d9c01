import * as fs from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterEach, beforeEach, expect, test } from "vitest";
import { Folder, Sandbox } from "../../../scripts/testing/sandbox.ts";
import { Changes } from "./changes.ts";
import { register, registrations, unregister } from "./opencode-config.ts";

let sandbox: Sandbox;
let global: Folder;
let plugin: string;
let url: string;

function copyOfTracelet() {
  return sandbox.folder({ "package.json": '{"name":"tracelet"}', "dist/plugin.js": "", "dist/tracelet.wasm": "" });
}

beforeEach(() => {
  sandbox = new Sandbox();
  global = new Folder(join(sandbox.env.XDG_CONFIG_HOME, "opencode"), sandbox.env);
  plugin = copyOfTracelet().path("dist/plugin.js");
  url = JSON.stringify(pathToFileURL(join(plugin, "..", "..")).href);
});
afterEach(() => sandbox.remove());

test("makes the first settings file, and a second run changes nothing", () => {
  const file = global.path("opencode.json");
  expect(register(plugin, sandbox.env)).toEqual({ file, change: "added" });
  expect(JSON.parse(global.read("opencode.json")).plugin).toEqual([JSON.parse(url)]);
  const { ino } = fs.statSync(file);
  expect(register(plugin, sandbox.env)).toEqual({ file, change: "none" });
  expect(fs.statSync(file).ino).toBe(ino);
  expect(registrations(sandbox.env)).toEqual([{ file, plugin }]);
});

test.each([
  ["one line", '{"model":"a/b"}', '{"model":"a/b", "plugin": [URL]}'],
  ["an empty object", "{}\n", '{"plugin": [URL]}\n'],
  [
    "comments, tabs, CRLF and a BOM",
    '\ufeff// mine\r\n{\r\n\t"model": "a/b" // fast\r\n}\r\n',
    '\ufeff// mine\r\n{\r\n\t"model": "a/b", // fast\r\n\t"plugin": [URL]\r\n}\r\n',
  ],
  [
    "other plugins",
    '{\n  "plugin": [\n    "tracelet-extras",\n    ["other", {"n": 1e3}], // keep\n  ],\n}',
    '{\n  "plugin": [\n    "tracelet-extras",\n    ["other", {"n": 1e3}], // keep\n    URL,\n  ],\n}',
  ],
  [
    "a placeholder outside quotes",
    '{"server": {"port": {env:PORT}}, "plugin": ["{file:./name}"]}',
    '{"server": {"port": {env:PORT}}, "plugin": ["{file:./name}", URL]}',
  ],
  ["two lists", '{"plugin": ["a"], "plugin": ["b"]}', '{"plugin": ["a"], "plugin": ["b", URL]}'],
])("settings with %s come back byte for byte", (_, before, after) => {
  global.write({ "opencode.jsonc": before });
  register(plugin, sandbox.env);
  expect(global.read("opencode.jsonc")).toBe(after.replace("URL", url));
  expect(unregister(sandbox.env)).toEqual([global.path("opencode.jsonc")]);
  expect(global.read("opencode.jsonc")).toBe(before);
  expect(unregister(sandbox.env)).toEqual([]);
});

test("bytes that are not UTF-8 are kept", () => {
  const before = Buffer.from('// caf\xe9\n{"plugin": ["a"]}', "latin1");
  global.write({ "opencode.json": "" });
  fs.writeFileSync(global.path("opencode.json"), before);
  register(plugin, sandbox.env);
  expect(fs.readFileSync(global.path("opencode.json"), "latin1")).toBe(`// caf\xe9\n{"plugin": ["a", ${url}]}`);
});

test("a file of comments alone gains settings", () => {
  global.write({ "opencode.jsonc": "// later" });
  register(plugin, sandbox.env);
  expect(global.read("opencode.jsonc")).toMatch(/^\/\/ later\n\{\n/);
  expect(registrations(sandbox.env)).toHaveLength(1);
});

test("joins the list that counts instead of hiding it", () => {
  global.write({ "config.json": '{"plugin": ["a"]}', "opencode.json": '{"plugin": ["b"]}', "opencode.jsonc": "{}" });
  register(plugin, sandbox.env);
  expect(global.read("opencode.json")).toBe(`{"plugin": ["b", ${url}]}`);
  expect(global.read("opencode.jsonc")).toBe("{}");
});

test("an entry in a hidden list does not count, and moves", () => {
  global.write({ "opencode.json": `{"plugin": ["a", ${url}]}`, "opencode.jsonc": '{"plugin": []}' });
  expect(registrations(sandbox.env)).toEqual([]);
  register(plugin, sandbox.env);
  expect(global.read("opencode.json")).toBe('{"plugin": ["a"]}');
  expect(global.read("opencode.jsonc")).toBe(`{"plugin": [${url}]}`);
  unregister(sandbox.env);
  expect(global.read("opencode.jsonc")).toBe('{"plugin": []}');
});

test("replaces other copies of Tracelet, keeping options and strangers", () => {
  const stranger = sandbox.folder({ "tracelet/dist/plugin.js": "" }).path("tracelet/dist/plugin.js");
  const kept = [stranger, "file:///gone/other/dist/plugin.js", "/gone/tracelet/mine.js", "@someone/tracelet"];
  const old = [
    ["file:///gone/node_modules/tracelet/dist/plugin.js", { on: true }],
    "tracelet@0.0.1",
    "{env:CHECKOUT}",
    pathToFileURL(copyOfTracelet().dir).href,
    "/gone/extensions/tracelet.tracelet-0.0.1/dist/plugin.js",
  ];
  global.write({ "opencode.json": JSON.stringify({ plugin: [...old, ...kept] }) });
  expect(register(plugin, { ...sandbox.env, CHECKOUT: copyOfTracelet().dir }).change).toBe("updated");
  expect(JSON.parse(global.read("opencode.json")).plugin).toEqual([[JSON.parse(url), { on: true }], ...kept]);
});

test.each([
  ['{"plugin": ["a", FILE]}', 2, '{"plugin": ["a", URL]}'],
  ['{"plugins": ["a", {"package": URL}]}', 1, '{"plugins": ["a"], "plugin": [URL]}'],
])("%s is skipped by version %i, and is upgraded", (before, by, after) => {
  const filled = (text) => text.replace("URL", url).replace("FILE", JSON.stringify(pathToFileURL(plugin).href));
  global.write({ "opencode.json": filled(before) });
  expect(registrations(sandbox.env)).toMatchObject([{ plugin, skipped: { by } }]);
  expect(register(plugin, sandbox.env).change).toBe("updated");
  expect(global.read("opencode.json")).toBe(filled(after));
});

test("config.json, which version 2 does not read, gets no new list", () => {
  global.write({ "config.json": "{}" });
  expect(register(plugin, sandbox.env).file).toBe(global.path("opencode.json"));
});

test.each([
  ["OPENCODE_CONFIG", "mine.json", "mine.json"],
  ["OPENCODE_CONFIG_DIR", "profile", "profile/opencode.json"],
])("%s chooses the file, unless the global one has the entry", (variable, value, name) => {
  const folder = sandbox.folder();
  const env = { ...sandbox.env, [variable]: folder.path(value) };
  expect(register(plugin, env).file).toBe(folder.path(name));
  expect(unregister(env)).toEqual([folder.path(name)]);
  register(plugin, sandbox.env);
  expect(register(plugin, env)).toEqual({ file: global.path("opencode.json"), change: "none" });
});

test("keeps a symbolic link and the permissions of its target", () => {
  const dotfiles = sandbox.folder({ "opencode.json": "{}" });
  fs.chmodSync(dotfiles.path("opencode.json"), 0o640);
  fs.mkdirSync(global.dir, { recursive: true });
  fs.symlinkSync(dotfiles.path("opencode.json"), global.path("opencode.json"));
  register(plugin, sandbox.env);
  expect(fs.readlinkSync(global.path("opencode.json"))).toBe(dotfiles.path("opencode.json"));
  expect(dotfiles.read("opencode.json")).toContain(url);
  expect(fs.statSync(dotfiles.path("opencode.json")).mode & 0o777).toBe(0o640);
  expect(fs.readdirSync(dotfiles.dir)).toEqual(["opencode.json"]);
});

test("a read-only file is left alone, and the entry is given to add by hand", () => {
  global.write({ "opencode.json": "{}" });
  fs.chmodSync(global.path("opencode.json"), 0o444);
  const failure = { message: expect.stringContaining("read-only"), fix: expect.stringContaining(url) };
  for (const dryRun of [true, false]) {
    expect(() => register(plugin, sandbox.env, new Changes(dryRun))).toThrow(expect.objectContaining(failure));
  }
  expect(global.read("opencode.json")).toBe("{}");
});

test.each([
  ['{\n  "model": "a/b"\n  "share": "disabled"\n}', "opencode.json, line 3, column 3: comma expected"],
  ['{\n  "plugin": "a"\n}', 'line 2, column 13: "plugin" must be a list'],
  ["[]", "line 1, column 1: the settings must be an object"],
  ["{\0}\0", "is UTF-16"],
])("refuses %j and writes nothing", (text, message) => {
  global.write({ "opencode.json": text, "opencode.jsonc": "{}" });
  expect(() => register(plugin, sandbox.env)).toThrow(message);
  expect([global.read("opencode.json"), global.read("opencode.jsonc")]).toEqual([text, "{}"]);
});
