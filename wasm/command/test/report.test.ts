// Opens the page of `tracelet report --html` in real Chromium. It leaves pictures in .cache/report/.

import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Browser, Page } from "playwright-core";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { Recorder } from "../../../scripts/testing/recorder.ts";
import { projectRoot, Sandbox } from "../../../scripts/testing/sandbox.ts";
import { launchBrowser } from "../../../scripts/testing/vscode.ts";
import { programsOrSkip } from "../../../scripts/testing/vscode-programs.ts";

const programs = programsOrSkip();

const MARKUP = `"><img src="data:,"></div></style><script>document.title='ran'</script>`;
const START = "# Prices are whole cents.\nimport math\n";
const CART = `# Prices are whole cents.
def total(items):
    subtotal = sum(item.price * item.count for item in items)
    return subtotal
def describe(item):
    return f"{item.count} x {item.name} at {item.price} cents"
`;
const DISCOUNTED = CART.replace("return subtotal", "return subtotal - discount_for(subtotal, items)");

describe.skipIf(!programs)("a report's page", () => {
  let sandbox: Sandbox;
  let browser: Browser;
  let page: Page;
  const requests = [];
  const picture = (name) =>
    page.screenshot({ path: join(projectRoot, ".cache", "report", `${name}.png`), fullPage: true });

  beforeAll(async () => {
    sandbox = new Sandbox();
    const repo = sandbox.repository({ "src/cart.py": START });
    repo.tracelet("vars", "set", "ticket=SHOP-41");
    const question = { text: "Floats or cents?", options: ["Floats", "Cents"], answers: ["Cents"] };
    new Recorder(sandbox, repo, "acme/large").play(
      { text: "Add up the cart", reply: "Use integers, because floats drift.", question, minutesAgo: 9 },
      { text: "Go ahead", reply: "Added `total`.", files: { "src/cart.py": CART }, cost: 0.42, minutesAgo: 8 },
    );
    new Recorder(sandbox, repo).play({
      text: "Apply discounts",
      files: { "src/cart.py": DISCOUNTED },
      minutesAgo: 5,
    });
    new Recorder(sandbox, repo, MARKUP).play({ text: MARKUP, reply: MARKUP, files: { "web/<i>.html": `${MARKUP}\n` } });
    repo.write({
      "src/cart.py": `${DISCOUNTED.replace('cents"', 'pence"')}CURRENCY = load_settings().money\n`,
      "logo.png": "\0",
      "yarn.lock": "entry\n".repeat(3001),
    });
    repo.commit("Add the cart");
    repo.write({ ".git/report.html": repo.tracelet("report", "--html", "HEAD~1..HEAD") });
    browser = await launchBrowser(programs, sandbox);
    page = await browser.newPage();
    page.on("request", (request) => requests.push(request.url()));
    await page.goto(pathToFileURL(repo.path(".git/report.html")).href);
  });
  afterAll(async () => {
    await browser?.close();
    sandbox?.remove();
  });

  test("names the tasklet beside its lines, and leads to its prompts", async () => {
    const file = page.locator(".file", { hasText: "src/cart.py" });
    expect(await file.locator(".add td:first-child").allInnerTexts()).toEqual([
      "1 Add up the cart",
      "",
      "2 Apply discounts",
      "1 Add up the cart",
      "1 ✎ Add up the cart",
      "",
    ]);
    expect(await file.locator(".del td:last-child").allInnerTexts()).toEqual(["import math"]);
    expect(await file.locator(".del td:first-child").allInnerTexts()).toEqual(["1 − Add up the cart"]);
    await file.getByRole("link").first().click();
    const card = page.locator("article:target");
    await card.getByText("2 prompts").click();
    expect(await card.innerText()).toMatch(/4 of 5 lines surviving[\s\S]*Floats or cents\?[\s\S]*Go ahead/);
    const lock = page.locator(".file", { hasText: "yarn.lock" });
    expect(await lock.innerText()).toMatch(/^yarn.lock generated, added \+3,001 −0\s*$/);
    await lock.getByText("yarn.lock").click();
    expect(await lock.innerText()).toContain("too long");
  });

  test("draws bars to scale", async () => {
    const width = async (model) =>
      (await page.locator("section tr", { hasText: model }).locator(".agent").boundingBox()).width;
    expect((await width("acme/large")) / (await width("local/coder-32b"))).toBeCloseTo(3, 0);
  });

  test("keeps text as text, and loads nothing", async () => {
    expect(await page.locator("script, img").count()).toBe(0);
    expect(await page.locator("#t3 .said").allTextContents()).toEqual([MARKUP, MARKUP]);
    expect(await page.locator(".file", { hasText: "web/<i>.html" }).innerText()).toContain(MARKUP);
    expect(requests).toHaveLength(1);
  });

  test("follows the reader's colours, and fits a phone", async () => {
    const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    expect(await background()).toBe("rgb(255, 255, 255)");
    await picture("light");
    await page.emulateMedia({ colorScheme: "dark" });
    expect(await background()).toBe("rgb(20, 23, 28)");
    await picture("dark");
    await page.setViewportSize({ width: 390, height: 800 });
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
    const scrolling = (all) => all.filter((box) => box.scrollWidth > box.clientWidth).map((box) => box.textContent);
    await picture("phone");
    expect(await page.locator("section, .file").evaluateAll(scrolling)).toEqual([]);
  });
});
