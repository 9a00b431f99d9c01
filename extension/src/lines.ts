import type { Blame, Range } from "../../wasm/js/api.ts";

/** Lines of a document. As in VS Code they count from 0; both ends are included. */
export interface Span {
  start: number;
  end: number;
}

/** A run of lines that one tasklet wrote last. */
export interface Block extends Span {
  tasklet: string;
}

/** A replacement of text, in the shape that VS Code reports it. */
export interface Edit {
  range: Record<"start" | "end", { line: number; character: number }>;
  text: string;
}

/** The core's ranges, spread out so that each line of a document has its own slot. */
export class Lines {
  #owners: (Range | undefined)[];
  #blocks: Block[] | undefined;

  /** Lines outside `only` are left unmarked. */
  constructor(blame: Pick<Blame, "lines" | "ranges">, only: Span = { start: 0, end: blame.lines }) {
    this.#owners = new Array(blame.lines).fill(undefined);
    for (const range of blame.ranges) {
      this.#owners.fill(range, Math.max(range.start - 1, only.start), Math.min(range.end, only.end + 1));
    }
  }

  get length(): number {
    return this.#owners.length;
  }

  /** The story of a line. Its `start` and `end` do not follow edits. */
  at(line: number): Range | undefined {
    return this.#owners[line];
  }

  get blocks(): readonly Block[] {
    this.#blocks ??= this.#findBlocks();
    return this.#blocks;
  }

  /** How many lines are traced. */
  get traced(): number {
    return this.#owners.filter(Boolean).length;
  }

  /** How many lines each tasklet wrote last. */
  tally(): Map<string, number> {
    const tally = new Map<string, number>();
    for (const { tasklet, start, end } of this.blocks) tally.set(tasklet, (tally.get(tasklet) ?? 0) + end - start + 1);
    return tally;
  }

  /** The distinct ranges that a span touches, in order. */
  within(span: Span): Range[] {
    return [...new Set(this.#owners.slice(span.start, span.end + 1))].filter((range) => range !== undefined);
  }

  /**
   * Keeps markers beside their lines for the moment between a keystroke and the
   * core's next answer. It attributes nothing: new lines are untraced.
   */
  follow({ range: { start, end }, text }: Edit): void {
    const added = text.split("\n").length - 1;
    const removed = end.line - start.line;
    if (added === 0 && removed === 0) return;
    const wholeLines = start.character === 0 && end.character === 0;
    const from = wholeLines ? start.line : start.line + 1;
    this.#owners = this.#owners
      .slice(0, from)
      .concat(new Array(added).fill(undefined), this.#owners.slice(from + removed));
    this.#blocks = undefined;
  }

  #findBlocks(): Block[] {
    const blocks: Block[] = [];
    this.#owners.forEach((range, line) => {
      const tasklet = range?.tasklets[0];
      if (tasklet === undefined) return;
      const last = blocks.at(-1);
      if (last?.tasklet === tasklet && last.end === line - 1) last.end = line;
      else blocks.push({ start: line, end: line, tasklet });
    });
    return blocks;
  }
}

/** The lines of a selection. One that ends at the start of a line, as a click on a line number does, leaves that line out. */
export function selectedLines({ start, end }: Edit["range"]): Span {
  return { start: start.line, end: end.character === 0 && end.line > start.line ? end.line - 1 : end.line };
}

/** Where some lines are after an edit. What is typed among them joins them. */
export function followSpan(span: Span, { range: { start, end }, text }: Edit): Span {
  const added = text.split("\n").length - 1;
  const shift = added - (end.line - start.line);
  const above = end.line < span.start || (end.line === span.start && end.character === 0);
  if (above) return { start: span.start + shift, end: span.end + shift };
  if (start.line > span.end) return span;
  const last = end.line <= span.end ? span.end + shift : start.line + added - (end.character === 0 ? 1 : 0);
  return { start: Math.min(span.start, start.line), end: last };
}

/** "Line 12", or "Lines 12–20". */
export function placeOf({ start, end }: Span): string {
  return start >= end ? `Line ${start + 1}` : `Lines ${start + 1}–${end + 1}`;
}
