// The core spells paths one way on every system. Node accepts that spelling
// on Windows too, so only what goes into the core is converted.

/** Turns `c:\work\app` into `C:/work/app` on Windows. Elsewhere a backslash is part of a name. */
export function toCorePath(path: string, platform: string = process.platform): string {
  if (platform !== "win32") return path;
  return path
    .replaceAll("\\", "/")
    .replace(/^\/\/\?\/UNC\//i, "//")
    .replace(/^\/\/\?\//, "")
    .replace(/^[a-z]:/, (drive) => drive.toUpperCase());
}

/** Encodes a method's parameters. Every `dir`, `path` and `paths` in them, at any depth, is converted. */
export function encodeParams(params: unknown, platform: string = process.platform): string {
  if (platform !== "win32") return JSON.stringify(params);
  const convert = (value: unknown): unknown => (typeof value === "string" ? toCorePath(value, platform) : value);
  return JSON.stringify(params, (key, value: unknown) => {
    if (key === "dir" || key === "path") return convert(value);
    return key === "paths" && Array.isArray(value) ? value.map(convert) : value;
  });
}
