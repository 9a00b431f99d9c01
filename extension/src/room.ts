// How much room an editor has for the column. VS Code tells neither an editor's width nor whether it wraps, so this estimates.

/** The answer of `vscode.getEditorLayout`. Orientation 0 puts groups side by side, and each level of nesting turns it. */
export interface Layout {
  orientation?: number;
  size?: number;
  groups?: Layout[];
}

/** Each editor group's width in pixels, in the order of view columns. That of one which spans the window is not known. */
export function widthsOf(
  layout: Layout,
  sideBySide = layout.orientation === 0,
  width?: number,
): (number | undefined)[] {
  if (!layout.groups) return [width];
  return layout.groups.flatMap((group) => widthsOf(group, !sideBySide, sideBySide ? group.size : width));
}

/** How many characters of code fit in a group. */
export function charactersIn(pixels: number, fontSize: number, minimap: boolean): number {
  const [character, margins, widestMinimap] = [0.61 * fontSize, 5 * fontSize + 16, 120];
  const room = pixels - margins;
  return Math.floor((room - (minimap ? Math.min(widestMinimap, room / (character + 1)) : 0)) / character);
}

/** The width of a line, in which a character beyond Latin may take two places. */
export function widthOf(line: string, tabSize: number): number {
  let width = 0;
  for (const character of line) {
    if (character === "\t") width += tabSize - (width % tabSize);
    else width += character < "\u1100" ? 1 : 2;
  }
  return width;
}

/** The column's width in characters, at most and at least, and the space after it. */
export const [WIDEST, NARROWEST, GAP] = [30, 16, 2];
/** Short lines get longer while people type. */
const LEAST_CODE = 48;

/** The widest column that leaves every line in sight, or 0. Such a column cannot be in the way of wrapping either. */
export function columnWidth(characters: number, longestLine: number): number {
  const spare = characters - Math.max(longestLine, LEAST_CODE) - GAP;
  return spare < NARROWEST ? 0 : Math.min(spare, WIDEST);
}
