import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { type Browser, chromium, errors, type FrameLocator, type Locator, type Page } from "playwright-core";
import { Folder, projectRoot, type Sandbox, until } from "./sandbox.ts";
import type { Programs } from "./vscode-programs.ts";

const QUIET = {
  "telemetry.telemetryLevel": "off",
  "update.mode": "none",
  "workbench.startupEditor": "none",
  "workbench.enableExperiments": false,
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "chat.disableAIFeatures": true,
  "extensions.autoCheckUpdates": false,
  "extensions.autoUpdate": false,
  "extensions.ignoreRecommendations": true,
  "json.schemaDownload.enable": false,
  "npm.fetchOnlinePackageInfo": false,
  "typescript.disableAutomaticTypeAcquisition": true,
  "remote.autoForwardPorts": false,
  "files.autoSave": "off",
  "editor.minimap.enabled": false,
  "debug.allowBreakpointsEverywhere": true,
};

const OFFLINE = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
];

const ONE_TRY = { timeout: 10_000 };

/** Starts a Chromium that reaches only loopback. */
export function launchBrowser(programs: Programs, sandbox: Sandbox): Promise<Browser> {
  return chromium.launch({ executablePath: programs.chromium, args: OFFLINE, env: sandbox.env });
}

export interface Options {
  programs: Programs;
  sandbox: Sandbox;
  /** The workspace: a folder, or a .code-workspace file. */
  folder: string;
  settings?: Record<string, unknown>;
  viewport?: { width: number; height: number };
  scale?: number;
}

/** One line of the editor, as it is drawn. */
export interface Row {
  /** Counts from 1. */
  line: number;
  code: string;
  /** What the blame column says there, or undefined without a column. */
  label?: string;
  /** The label after the line's end. */
  after?: string;
  /** The style of the column's bar: "solid", "dotted", or "none" beside an untraced line. */
  bar: string;
  colour: string;
}

/** A window of real VS Code with dist/tracelet.vsix installed. It takes many seconds to start, so share it. */
export class VSCode {
  private constructor(
    private readonly server: ChildProcess,
    private readonly browser: Browser,
    readonly page: Page,
    /** VS Code's user data, which holds its logs. */
    readonly data: string,
  ) {}

  static async start({ programs, sandbox, folder, settings, viewport, scale }: Options): Promise<VSCode> {
    const own = new Folder(join(sandbox.root, "vscode"), sandbox.env);
    own.write({
      "config.yaml": "auth: none\n",
      "data/User/settings.json": JSON.stringify({ ...QUIET, ...settings }),
      // Settings that name programs count only here, once the user's have been read a second time.
      "data/Machine/settings.json": JSON.stringify(settings ?? {}),
    });
    const [node, ...entry] = programs.codeServer;
    const args = [
      ...entry,
      `--config=${own.path("config.yaml")}`,
      `--user-data-dir=${own.path("data")}`,
      `--extensions-dir=${own.path("extensions")}`,
      "--disable-telemetry",
      "--disable-update-check",
    ];
    const env = { ...sandbox.env, EXTENSIONS_GALLERY: "{}" };
    execFileSync(node, [...args, "--install-extension", join(projectRoot, "dist", "tracelet.vsix")], { env });

    const serve = ["--bind-addr=127.0.0.1:0", "--disable-workspace-trust", "--disable-getting-started-override"];
    const server = spawn(node, [...args, ...serve, "--disable-proxy"], { env });
    process.once("exit", () => server.kill());
    let output = "";
    for (const stream of [server.stdout, server.stderr]) {
      stream.on("data", (chunk: Buffer) => {
        output += chunk;
      });
    }
    let browser: Browser | undefined;
    try {
      browser = await launchBrowser(programs, sandbox);
      const url = await until("code-server to listen", () => {
        if (server.exitCode !== null) throw new Error(`code-server did not start:\n${output}`);
        return /listening on (http:\/\/127\.0\.0\.1:\d+)\//.exec(output)?.[1];
      });
      const page = await browser.newPage({
        viewport: viewport ?? { width: 1400, height: 900 },
        deviceScaleFactor: scale,
        locale: "en-US",
        permissions: ["clipboard-read", "clipboard-write"],
      });
      page.setDefaultTimeout(120_000);
      const kind = folder.endsWith(".code-workspace") ? "workspace" : "folder";
      await page.goto(`${url}/?${kind}=${encodeURIComponent(folder)}`);
      await page.getByRole("tab", { name: "Tracelet" }).waitFor();
      return new VSCode(server, browser, page, own.path("data"));
    } catch (error) {
      await browser?.close();
      server.kill();
      throw error;
    }
  }

  /** The folder into which the .vsix was unpacked. */
  get installed(): string {
    const extensions = join(this.data, "..", "extensions");
    return join(extensions, readdirSync(extensions).find((name) => name.startsWith("tracelet.")) ?? "");
  }

  get statusItem(): Locator {
    return this.page.locator('[id="tracelet.tracelet.blame"]');
  }

  /** The page in the Prompts panel. */
  get panel(): FrameLocator {
    return this.page.frameLocator("iframe.webview.ready").frameLocator("#active-frame");
  }

  get editor(): Locator {
    return this.page.locator(".editor-group-container.active .editor-instance > .monaco-editor");
  }

  titleButton(name: string | RegExp): Locator {
    return this.page
      .locator(".editor-group-container.active .editor-actions")
      .getByRole("button", { name, exact: true });
  }

  /** One side of the diff in the active group. */
  side(name: "original" | "modified"): Locator {
    return this.page.locator(`.editor-group-container.active .editor.${name} > .monaco-editor`);
  }

  /** Expands or collapses a view of the side bar. */
  async toggleView(name: string): Promise<void> {
    await this.page.locator(".part.sidebar .pane-header").getByRole("heading", { name, exact: true }).click();
  }

  /** Runs a command by its full title in the command palette. */
  async command(title: string): Promise<void> {
    await this.palette(`>${title}`, title);
    // The command may open a quick pick of its own in the palette's place.
    await this.page.getByPlaceholder("Type the name of a command").waitFor({ state: "hidden" });
  }

  /** Runs a command from the context menu of an element. */
  async menu(of: Locator, title: string): Promise<void> {
    // With Enter, since a menu ignores a click that follows its opening at once.
    await this.inPopUp(this.page.locator(".monaco-menu .action-item.focused", { hasText: title }), async () => {
      await this.page.keyboard.press("Escape");
      await of.click({ button: "right", ...ONE_TRY });
      await this.page.getByRole("menuitem", { name: title }).hover(ONE_TRY);
    });
  }

  /** Changes the colour theme. The panel must be open, since it is the last to take it. */
  async theme(name: string): Promise<void> {
    await this.page.keyboard.press("ControlOrMeta+K");
    await this.page.keyboard.press("ControlOrMeta+T");
    await this.choose(name, name);
    await this.panel.locator(`body[data-vscode-theme-name*="${name}"]`).waitFor();
  }

  /** Opens a file by its absolute path. */
  async open(path: string): Promise<void> {
    const name = path.slice(path.lastIndexOf("/") + 1);
    await this.quickPick(path, name);
    await until(`${name} to open`, async () =>
      decodeURIComponent((await this.editor.getAttribute("data-uri")) ?? "").endsWith(path),
    );
    await this.statusItem.waitFor();
  }

  /** Puts the cursor at the start of a line, and the focus in the editor. */
  async goToLine(line: number): Promise<void> {
    await this.quickPick(`:${line}`, `line ${line}`);
  }

  /** The lines on screen, in order. A wrapped line's further rows have the number 0. */
  rows(of: Locator = this.editor): Promise<Row[]> {
    return of.evaluate((editor: Element): Row[] => {
      const numbers = new Map<string | undefined, number>();
      for (const number of editor.querySelectorAll(".line-numbers")) {
        numbers.set(number.parentElement?.style.top, Number(number.textContent));
      }
      const rows = [...editor.querySelectorAll<HTMLElement>(".view-lines > .view-line")].map((row): Row => {
        const drawn = (side: string): CSSStyleDeclaration | undefined =>
          [...row.querySelectorAll('[class*="TextEditorDecorationType"]')]
            .map((span) => getComputedStyle(span, side))
            .find(({ content }) => content.startsWith('"'));
        const [style, after] = [drawn("::before"), drawn("::after")];
        const colour = style?.borderRightColor ?? "";
        return {
          line: numbers.get(row.style.top) ?? 0,
          code: (row.textContent ?? "").replaceAll("\u00a0", " "),
          label: style && (JSON.parse(style.content) as string).trim(),
          after: after && (JSON.parse(after.content) as string),
          bar: style && colour !== "rgba(0, 0, 0, 0)" ? style.borderRightStyle : "none",
          colour,
        };
      });
      return rows.sort((a, b) => a.line - b.line);
    });
  }

  /** Moves the pointer onto a line, `across` pixels to the right of the gutter. The default is in the blame column. */
  async pointAt(line: number, across = 60): Promise<void> {
    // The editor replaces a line's elements when it redraws, so they are found and measured in one go.
    const { x, y } = await until(`line ${line} to be on screen`, () =>
      this.editor.evaluate((editor: Element, wanted: string) => {
        const number = [...editor.querySelectorAll(".line-numbers")].find(({ textContent }) => textContent === wanted);
        const [row, gutter] = [number, editor.querySelector(".margin")].map((part) => part?.getBoundingClientRect());
        return row?.height && gutter ? { x: gutter.right, y: row.y + row.height / 2 } : undefined;
      }, String(line)),
    );
    await this.page.mouse.move(x + across, y, { steps: 4 });
  }

  async clickMarker(line: number): Promise<void> {
    await this.pointAt(line);
    await this.page.mouse.down();
    await this.page.mouse.up();
  }

  async stop(): Promise<void> {
    await this.browser.close();
    if (this.server.kill()) await once(this.server, "exit");
  }

  /** Answers the quick pick that is open, or about to be. */
  async choose(query: string, choice: string): Promise<void> {
    await this.query.fill(query);
    await this.highlighted(choice).waitFor();
    await this.page.keyboard.press("Enter");
    await this.query.waitFor({ state: "hidden" });
  }

  private get query(): Locator {
    return this.page.locator(".quick-input-widget .quick-input-box input");
  }

  private highlighted(choice: string): Locator {
    return this.page.locator(".quick-input-widget .monaco-list-row.focused", { hasText: choice });
  }

  private async quickPick(query: string, choice: string): Promise<void> {
    await this.palette(query, choice);
    await this.query.waitFor({ state: "hidden" });
  }

  private palette(query: string, choice: string): Promise<void> {
    return this.inPopUp(this.highlighted(choice), async () => {
      await this.page.keyboard.press("F1");
      await this.query.fill(query, ONE_TRY);
    });
  }

  /** Presses Enter on an item. Its pop-up closes if a view or a terminal moves the focus late, and is then opened again. */
  private async inPopUp(item: Locator, open: () => Promise<void>): Promise<void> {
    await until(String(item), async () => {
      try {
        await open();
        await item.waitFor(ONE_TRY);
        return true;
      } catch (error) {
        if (error instanceof errors.TimeoutError) return false;
        throw error;
      }
    });
    await this.page.keyboard.press("Enter");
  }
}
