import { expect, test } from "vitest";
import { promptText, unquote } from "./prompt-text.ts";

const text = (text, marks = {}) => ({ type: "text", text, ...marks });

test.each([
  ["keeps the user's spacing", [text("  two\n  lines\n")], "  two\n  lines\n"],
  ["joins parts", [text("one"), text("added", { synthetic: true }), text("two")], "one\n\ntwo"],
  ["names a lone attachment", [text(""), { type: "file", filename: "shot.png" }], "[Attached: shot.png]"],
  ["finds none in a program's message", [text("a", { synthetic: true }), text("b", { ignored: true })], undefined],
])("promptText %s", (_, parts, expected) => {
  expect(promptText(parts)).toBe(expected);
});

test.each([
  ["one argument", '"add a file"', ["run", "add a file"], "add a file"],
  ["inner quotes", '"say \\"hi\\" twice"', ["run", 'say "hi" twice'], 'say "hi" twice'],
  [
    "mixed words and options",
    'fix "the bug" now',
    ["run", "-m", "a/b", "fix", "the bug", "--", "now"],
    "fix the bug now",
  ],
  ["an option's value that starts the text", 'plans "a b"', ["run", "--agent", "plan", "plans", "a b"], "plans a b"],
  ["a line end in an argument", '"a b\nc"', ["run", "a b\nc"], "a b\nc"],
  ["piped input", '"review this"\n"piped" text', ["run", "review this"], 'review this\n"piped" text'],
  ["quotes typed in the terminal interface", '"add a file"', [], '"add a file"'],
  ["quotes sent to a server", '"add a file"', ["serve", "add a file"], '"add a file"'],
  ["quotes in piped input alone", '"add a file"', ["run"], '"add a file"'],
  ["quotes typed around one word", '"word"', ["run", '"word"'], '"word"'],
  ["a text that the arguments rebuild only in part", '"a b" and more', ["run", "a b"], '"a b" and more'],
])("unquote with %s", (_, stored, args, expected) => {
  expect(unquote(stored, ["bun", "opencode", ...args])).toBe(expected);
});
