// Edits to JSON with comments. The library's own `modify` reformats the lines that it touches and drops
// the comments beside a removed item, so the edits are worked out here from its syntax tree.

import {
  applyEdits,
  createScanner,
  type Edit,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from "jsonc-parser";

/** Returns the top-level value, if there is one. Throws a SyntaxError that gives the line and the cause. */
export function parse(text: string): Node | undefined {
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [first] = errors;
  if (!first) return root;
  const cause = printParseErrorCode(first.error).replace(/\B[A-Z]/g, " $&");
  throw faultAt(text, first.offset, cause.toLowerCase());
}

export function faultAt(text: string, offset: number, cause: string): SyntaxError {
  const lines = text.slice(0, offset).split(/\r\n?|\n/);
  return new SyntaxError(`line ${lines.length}, column ${(lines.at(-1)?.length ?? 0) + 1}: ${cause}`);
}

/** A property's value. Of two with one name the last counts, as it does for whoever reads the file. */
export function property(object: Node, name: string): Node | undefined {
  return object.children?.findLast((child) => child.children?.[0]?.value === name)?.children?.[1];
}

export function lineEndOf(text: string): string {
  return /\r\n?|\n/.exec(text)?.[0] ?? "\n";
}

/** Adds an item, given as JSON text, to the end of an array or object, in the layout of its neighbours. */
export function append(text: string, container: Node, item: string): string {
  const last = container.children?.at(-1);
  const close = endOf(container) - 1;
  const trailingComma = last && commaAfter(text, last);
  const separator = last && trailingComma === undefined ? "," : "";
  const ending = trailingComma === undefined ? "" : ",";
  const afterLast = last ? endOf(last) : container.offset + 1;

  const closeIndent = indentBefore(text, close);
  if (closeIndent === undefined) {
    const at = trailingComma === undefined ? afterLast : trailingComma + 1;
    return splice(text, at, 0, `${separator}${last ? " " : ""}${item}${ending}`);
  }
  const indent = (last && indentBefore(text, last.offset)) ?? closeIndent + (/^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ");
  const withLine = splice(text, close - closeIndent.length, 0, `${indent}${item}${ending}${lineEndOf(text)}`);
  return splice(withLine, afterLast, 0, separator);
}

/** Removes an array's item or an object's property. It undoes `append` exactly. */
export function remove(text: string, item: Node): string {
  const siblings = item.parent?.children ?? [];
  const previous = siblings[siblings.indexOf(item) - 1];
  const ownComma = commaAfter(text, item);
  const comma = ownComma ?? (previous && commaAfter(text, previous));

  let start = item.offset;
  let end = ownComma === endOf(item) ? ownComma + 1 : endOf(item);
  const indent = indentBefore(text, start);
  const [rest = "", lineEnd] = /^[ \t]*(\r\n?|\n)?/.exec(text.slice(end)) ?? [];
  if (indent !== undefined && lineEnd) [start, end] = [start - indent.length, end + rest.length];
  else if (indent === undefined && previous && text[start - 1] === " ") start--;
  else if (ownComma !== undefined && !lineEnd) end += rest.length;

  const edits: Edit[] = [{ offset: start, length: end - start, content: "" }];
  if (comma !== undefined && (comma < start || comma >= end)) edits.push({ offset: comma, length: 1, content: "" });
  return applyEdits(text, edits);
}

export function replace(text: string, node: Node, json: string): string {
  return splice(text, node.offset, node.length, json);
}

export function sourceOf(text: string, node: Node): string {
  return text.slice(node.offset, endOf(node));
}

function endOf(node: Node): number {
  return node.offset + node.length;
}

function splice(text: string, offset: number, length: number, content: string): string {
  return applyEdits(text, [{ offset, length, content }]);
}

function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
}

/** The white space before an offset, if nothing else precedes it on a line other than the first. */
function indentBefore(text: string, offset: number): string | undefined {
  return /[\r\n]([ \t]*)$/.exec(text.slice(0, offset))?.[1];
}
