// Usage: npm run screenshots
//
// Redraws docs/images/ in real VS Code, from the extension that `npm run build` last packed.

import { join } from "node:path";
import { Recorder } from "./testing/recorder.ts";
import { Folder, projectRoot, Sandbox, until } from "./testing/sandbox.ts";
import { VSCode } from "./testing/vscode.ts";
import { findPrograms } from "./testing/vscode-programs.ts";

const FILE = "src/client.ts";

const BY_HAND = `import { ApiError } from "./errors";

export async function request(url: string, init?: RequestInit) {
  const response = await fetch(url, init);
  if (!response.ok) throw new ApiError(response);
  return response.json();
}
`;

const WITH_RETRIES = `import { ApiError } from "./errors";
import { sleep } from "./time";

const MAX_ATTEMPTS = 3;
const RETRYABLE = new Set([429, 502, 503, 504]);

export async function request(url: string, init?: RequestInit) {
  const response = await withRetries(() => fetch(url, init));
  if (!response.ok) throw new ApiError(response);
  return response.json();
}

async function withRetries(send: () => Promise<Response>) {
  for (let attempt = 1; ; attempt++) {
    const response = await send();
    const last = attempt === MAX_ATTEMPTS;
    if (last || !RETRYABLE.has(response.status)) return response;
    await sleep(1000);
  }
}
`;

const WITH_BACKOFF = `${WITH_RETRIES.replace("sleep(1000)", "sleep(backoff(attempt))")}
/** Full jitter keeps clients that failed together apart. */
function backoff(attempt: number): number {
  const ceiling = Math.min(30_000, 500 * 2 ** attempt);
  return Math.random() * ceiling;
}
`;

const WITH_RETRY_AFTER = `${WITH_BACKOFF.replace("sleep(backoff", "sleep(retryAfter(response) ?? backoff")}
/** The header holds either seconds or a date. */
function retryAfter(response: Response): number | undefined {
  const header = response.headers.get("Retry-After");
  if (!header) return undefined;
  const wait = /^\\d+$/.test(header)
    ? Number(header) * 1000
    : Date.parse(header) - Date.now();
  return wait > 0 ? Math.min(wait, 60_000) : undefined;
}
`;

const NEIGHBOURS = {
  "src/errors.ts": "/** A response that the API refused. */\nexport class ApiError extends Error {}\n",
  "src/time.ts": '/** Waiting. */\nexport { setTimeout as sleep } from "node:timers/promises";\n',
};

/** Hides the status bar items that desktop VS Code lacks. One of them names this machine's port. */
const BROWSER_ONLY = `[id="status.host"], [id="status.forwardedPorts"], [id="status.workbench.keyboardLayout"] {
  display: none !important;
}`;

const DAY = 24 * 60;

function stage(sandbox: Sandbox): Folder {
  const repository = sandbox.repository({ [FILE]: BY_HAND }, join(sandbox.root, "payments"));
  repository.git("switch", "--quiet", "--create", "retries");
  new Recorder(sandbox, repository).play({
    text: "Retry failed API requests",
    reply: "I chose to retry only 429 and gateway errors in `withRetries`, because other failures would just repeat.",
    files: { [FILE]: WITH_RETRIES },
    minutesAgo: 15 * DAY,
  });
  repository.commit("Retry failed requests");
  const backoff = new Recorder(sandbox, repository);
  backoff.play({
    text: "Back off with jitter",
    reply: "I chose full jitter in `backoff`, because clients that failed together must not retry together.",
    files: { [FILE]: WITH_BACKOFF },
    minutesAgo: 4 * DAY,
  });
  backoff.ran(["npm test", 0]);
  repository.commit("Back off between attempts");
  new Recorder(sandbox, repository).play(
    {
      text: "Honour Retry-After on a 429",
      question: {
        text: "What if the server asks for a long wait?",
        options: ["Cap it at 60 seconds", "Fail at once"],
        answers: ["Cap it at 60 seconds"],
      },
      reply:
        "I'll read the header first and keep `backoff` as the **fallback**:\n\n```ts\nconst wait = asked ?? backoff(2);\n```",
      minutesAgo: 184,
      cost: 0.02,
    },
    {
      text: "Go ahead",
      reply: "Added `retryAfter`, which accepts seconds or an HTTP date.",
      files: { [FILE]: WITH_RETRY_AFTER },
      minutesAgo: 181,
      cost: 0.05,
    },
    { text: "Can a retry charge a card twice?", reply: "No: each request has an idempotency key.", minutesAgo: 170 },
  );
  repository.write({ [FILE]: WITH_RETRY_AFTER.replace("503, 504]", "503]") });
  repository.commit("Honour Retry-After");
  return repository;
}

/** The pictures use Inter and JetBrains Mono where those are installed. */
function preferFonts(sandbox: Sandbox): void {
  const aliases = ["system-ui", "sans-serif", "sans"].map(
    (family) => `<alias binding="strong"><family>${family}</family><prefer><family>Inter</family></prefer></alias>`,
  );
  new Folder(sandbox.home, sandbox.env).write({
    ".config/fontconfig/fonts.conf": `<fontconfig>${aliases.join("")}</fontconfig>`,
  });
}

async function shoot(vscode: VSCode, repository: Folder): Promise<void> {
  const { page } = vscode;
  const save = async (name: string): Promise<void> => {
    const coloured = page.locator(".view-line span[class^=mtk]:not(.mtk1)");
    await until("syntax colours", async () => (await coloured.count()) > 100);
    const path = join(projectRoot, "docs", "images", name);
    await page.screenshot({ path, animations: "disabled", style: BROWSER_ONLY });
    console.log(`Wrote docs/images/${name}`);
  };
  const drag = async (from: [number, number], to: [number, number]): Promise<void> => {
    await page.mouse.move(...from);
    await page.mouse.down();
    await page.mouse.move(...to, { steps: 4 });
    await page.mouse.up();
  };
  await page.getByRole("button", { name: "Install Plugin" }).click();
  await page.getByText("Restart OpenCode").first().waitFor();
  await vscode.command("Notifications: Clear All Notifications");
  await vscode.open(repository.path(FILE));
  await vscode.titleButton("AI Blame").click();
  await until("the markers", async () => (await vscode.rows()).some((row) => row.label));
  await vscode.goToLine(18);
  await vscode.panel.getByText("lines remain").waitFor();

  const sidebar = await page.locator(".part.sidebar").boundingBox();
  if (!sidebar) throw new Error("the side bar is not on screen");
  await drag([sidebar.x + sidebar.width, 400], [420, 400]);
  await page.mouse.move(1300, 60);
  await save("blame.png");

  await vscode.theme("Dark High Contrast");
  await save("blame-high-contrast.png");

  await vscode.theme("Light Modern");
  await vscode.pointAt(18, 120);
  await page.locator(".monaco-hover", { hasText: "Show prompts" }).waitFor();
  await save("blame-light.png");

  await page.mouse.move(1300, 60);
  await vscode.theme("Dark Modern");
  await vscode.panel.locator(".files").getByRole("button", { name: FILE, exact: true }).click();
  await page.locator(".monaco-diff-editor .line-insert").first().waitFor();
  await page.mouse.move(1300, 60);
  await save("compare.png");

  await vscode.open(repository.path(FILE));
  await vscode.command("Tracelet: Group Tasklets by Session");
  const header = await page.locator(".pane-header.expanded", { hasText: "Tasklets" }).boundingBox();
  if (!header) throw new Error("the Tasklets view is not on screen");
  await drag([200, header.y], [200, 330]);
  await page.getByRole("treeitem", { name: /^Honour Retry-After/ }).click();
  await page.getByRole("treeitem", { name: /^Can a retry/ }).click();
  await vscode.panel.getByText("idempotency key").waitFor();
  await vscode.command("Tracelet: Search Prompts and Replies");
  await page.getByPlaceholder("Search prompts and replies").fill("retry");
  await page.locator(".quick-input-title", { hasText: "5 prompts" }).waitFor();
  await page.mouse.move(1300, 60);
  await save("sessions.png");

  await page.keyboard.press("Escape");
  repository.write(NEIGHBOURS);
  repository.tracelet("predicate", "generate", FILE, ...Object.keys(NEIGHBOURS));
  await vscode.command("View: Show Decisions");
  await page.getByRole("treeitem", { name: /client\.ts/ }).waitFor();
  await vscode.panel.getByRole("button", { name: "Long", exact: true }).click();
  await page.mouse.move(1300, 60);
  await save("decisions.png");

  repository.git("clean", "--quiet", "--force");
  await vscode.command("Tracelet: Review This Branch");
  await page.getByRole("treeitem").filter({ hasText: "3. Honour Retry-After" }).click();
  await page.locator(".monaco-diff-editor .line-insert").first().waitFor();
  await page.mouse.move(1300, 60);
  await save("review.png");
}

const programs = findPrograms();
if (typeof programs === "string") throw new Error(programs);
const sandbox = new Sandbox();
try {
  preferFonts(sandbox);
  const repository = stage(sandbox);
  const vscode = await VSCode.start({
    programs,
    sandbox,
    folder: repository.dir,
    viewport: { width: 1340, height: 840 },
    scale: 2,
    settings: {
      "workbench.colorTheme": "Dark Modern",
      "workbench.layoutControl.enabled": false,
      "window.commandCenter": false,
      "editor.fontFamily": "'JetBrains Mono', monospace",
      "editor.fontSize": 13,
      "editor.lineHeight": 19,
      "editor.cursorBlinking": "solid",
      "editor.occurrencesHighlight": "off",
      "editor.lightbulb.enabled": "off",
      "typescript.validate.enable": false,
      "git.blame.statusBarItem.enabled": false,
    },
  });
  try {
    await shoot(vscode, repository);
  } finally {
    await vscode.stop();
  }
} finally {
  sandbox.remove();
}
