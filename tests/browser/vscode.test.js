// The built VSIX, installed into real VS Code (code-server) from an empty home folder. The tests share one window.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, afterEach, test } from "node:test";
import { addressIn, eventually, fromEnvironment, launch, newPage, scratch } from "./support.js";
import { screenshot, STORY, strip } from "./support.js";

const [WRONG, RIGHT] = ["الْمَدِينَةُ", "الْمَدِينَةِ"];
/** What the status bar says while the wrong word is selected. */
const ON_WRONG = `Ln 3, Col ${1 + (STORY.split("\n")[2]?.indexOf(WRONG) ?? NaN)} (${WRONG.length} selected)`;
const BARE = "ذهب الولد إلى المدرسة.\nقرأت البنت الكتاب.\n";

const home = scratch();
const [book, data] = [join(home, "book"), join(home, "data")];
const files = { "story.shakkil": STORY, "bare.md": BARE, "english.md": "Nothing to mark.\n", "typed.shakkil": "" };
mkdirSync(book);
for (const [name, text] of Object.entries(files)) writeFileSync(join(book, name), text);
mkdirSync(join(data, "User"), { recursive: true });
const settings = {
  "files.autoSave": "off",
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.editor.enablePreview": false,
  "chat.disableAIFeatures": true,
  "extensions.autoCheckUpdates": false,
  "json.schemaDownload.enable": false,
  "editor.quickSuggestions": { other: false },
  "terminal.integrated.gpuAcceleration": "off",
};
writeFileSync(join(data, "User/settings.json"), JSON.stringify(settings));

const env = { PATH: process.env.PATH, HOME: home, EXTENSIONS_GALLERY: "{}" };
const folders = ["--user-data-dir", data, "--extensions-dir", join(home, "extensions")];
execFileSync("code-server", [...folders, "--install-extension", fromEnvironment("VSIX")], { env, stdio: "inherit" });
const off = ["telemetry", "update-check", "workspace-trust", "getting-started-override", "proxy"];
const flags = ["--bind-addr", "127.0.0.1:0", "--auth", "none", ...off.map((feature) => `--disable-${feature}`)];
const server = spawn("code-server", [...folders, ...flags], {
  env,
  detached: true,
  stdio: ["ignore", "pipe", "ignore"],
});
// Its extension host and our server are in its process group.
process.on("exit", () => server.pid && process.kill(-server.pid, "SIGKILL"));
process.on("SIGINT", () => process.exit(1));
const address = await addressIn(server.stdout);

const browser = await launch();
after(async () => {
  await browser.close();
  server.stdout.destroy();
  server.unref();
});
const page = await newPage(browser, { viewport: { width: 1400, height: 800 } });
await page.goto(`${address}?folder=${book}`);
afterEach((t) => screenshot(page, `after ${t.name.slice(0, 30)}`.replace(/\W+/g, "-")));

const status = page.locator(".statusbar-item", { hasText: "Shakkil" }).first();

/** @param {keyof typeof files} name */
async function open(name) {
  await page.locator(".explorer-folders-view").getByText(name, { exact: true }).dblclick();
  await page.locator(`.monaco-editor.focused[data-uri$="${name}"]`).waitFor();
}

/** @param {string} title */
async function command(title) {
  await page.keyboard.press("F1");
  await page.locator(".quick-input-box input").fill(`>${title}`);
  await page.locator(".quick-input-list .monaco-list-row", { hasText: title }).first().click();
}

/**
 * Saves the active file until it holds `text`.
 * @param {keyof typeof files} name
 * @param {string | RegExp} text
 */
function holds(name, text) {
  return eventually(async () => {
    await press("Control+s");
    const saved = readFileSync(join(book, name), "utf8");
    if (typeof text === "string") assert.equal(saved, text);
    else assert.match(saved, text);
  });
}

/** @param {string[]} keys */
async function press(...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

void test("a document without Arabic starts nothing", async () => {
  await open("english.md");
  await command("Developer: Show Running Extensions");
  await page.locator(".runtime-extensions-editor").getByText("Shakkil").first().waitFor();
  assert.equal(await status.count(), 0);
  assert.equal(existsSync(join(home, ".cache/shakkil")), false);
  await command("View: Close All Editors");
});

void test("diagnostics, the status item, and whole-line colours", async () => {
  await open("story.shakkil");
  await status.getByText(/CPU · [1-9]\d* findings/).waitFor();
  await page.locator(".squiggly-warning").first().waitFor();
  await eventually(async () => {
    const colours = await page
      .locator(".view-lines .view-line")
      .evaluateAll((lines) =>
        lines.map((line) => [...new Set([...line.querySelectorAll("[class^=mtk]")].map((token) => token.className))]),
      );
    assert.ok(new Set(colours.flat()).size >= 3, "a heading, prose and verse differ");
    assert.ok(colours.every((line) => line.length <= 1));
  });
});

void test("next unsure word, and hover", async () => {
  // The model may doubt other words too.
  await eventually(async () => {
    await press("Control+Alt+u");
    await page.locator(".statusbar-item", { hasText: ON_WRONG }).waitFor({ timeout: 10_000 });
  });
  await press("Control+k", "Control+i");
  const hover = page.locator(".monaco-hover:visible", { hasText: /city|town/i });
  await hover.waitFor();
  assert.match(await hover.innerText(), /suspect-mark/);
  await screenshot(page, "vscode-hover");
  await press("Escape");
});

void test("the preview follows the cursor, and a reading chosen there edits the document", async () => {
  await press("Control+Alt+p");
  const preview = page.frameLocator("iframe.webview").frameLocator("#active-frame");
  await preview.locator("article .selected", { hasText: WRONG }).waitFor();
  await preview.locator(".readings[aria-busy=false]").waitFor();
  await press("Control+b");
  await screenshot(page, "vscode");
  await press("Control+b");
  await preview.locator(".readings button", { hasText: RIGHT }).click();
  await preview.locator("article .selected", { hasNotText: "الْمَدِين" }).waitFor();

  await page.locator(".tab", { hasText: "story.shakkil" }).click();
  await page.locator(".statusbar-item", { hasText: /Ln \d/, hasNotText: ON_WRONG }).waitFor();
  await holds("story.shakkil", STORY.replace(WRONG, RIGHT));
  await press("Control+Home");
  await preview.locator("article .selected", { hasText: "رِحْلَةٌ" }).waitFor();
  await press("Control+z");
  await preview.locator("article .suspect-mark", { hasText: WRONG }).waitFor();
  await holds("story.shakkil", STORY);
  await command("View: Close All Editors");
});

void test("diacritize a selection, undo it, and remove marks", async () => {
  const marked = "ذَهَبَ الْوَلَدُ إِلَى الْمَدْرَسَةِ.\nقرأت البنت الكتاب.\n";
  await open("bare.md");
  await status.waitFor();
  await press("Control+Home", "Control+l", "Control+Alt+h");
  await holds("bare.md", marked);
  await press("Control+z");
  await holds("bare.md", BARE);

  await command("Shakkil: Diacritize Document");
  await holds("bare.md", /الْكِتَاب/);
  assert.equal(strip(readFileSync(join(book, "bare.md"), "utf8")), BARE);
  await press("Control+a", "Control+Alt+x");
  await holds("bare.md", BARE);
});

void test("hover over a bare word, and translate its sentence", async () => {
  await press("Control+Home", "Control+k", "Control+i");
  await page.locator(".monaco-hover:visible", { hasText: /ذَهَبَ[^]*\d%[^]*school/ }).waitFor();
  await screenshot(page, "vscode-readings");
  await press("Escape", "Control+Alt+e");
  await page.locator(".notification-list-item", { hasText: /school/ }).waitFor();
  await command("Notifications: Clear All Notifications");
});

void test("completion after a typed mark", async () => {
  await open("typed.shakkil");
  await page.keyboard.type("قد كُتب");
  await status.getByText("CPU").waitFor();
  await press("Control+Space");
  const rows = page.locator(".suggest-widget.visible .monaco-list-row .label-name");
  await rows.first().waitFor();
  // The list must survive one more mark.
  await page.keyboard.type("َ");
  await eventually(async () => {
    const readings = await rows.allInnerTexts();
    assert.ok(
      readings.length > 0 && readings.every((reading) => /^كُ.*ب\u0651?\u064e$/.test(reading)),
      readings.join(" "),
    );
  });
  await screenshot(page, "vscode-completion");
  await rows.getByText("كُتِبَ", { exact: true }).click();
  await holds("typed.shakkil", "قد كُتِبَ");
});

void test("diacritize as you type leaves undo to the writer", async () => {
  await press("Control+a", "Delete");
  await command("Shakkil: Toggle Diacritize as You Type");
  await page.locator(".statusbar-item", { hasText: "as you type is on" }).waitFor();
  // The server learns of the setting a moment later.
  await eventually(async () => {
    await press("Control+a");
    await page.keyboard.type("قال ");
    await page.locator(".focused .view-line", { hasText: "قَالَ" }).waitFor({ timeout: 10_000 });
  });
  await holds("typed.shakkil", "قَالَ ");
  await press("Control+z");
  await holds("typed.shakkil", "قال ");
  await page.keyboard.type("الولد ");
  await holds("typed.shakkil", /^قال الْوَلَد.? $/);
});

void test("the doctor runs in a terminal", async () => {
  await command("Shakkil: Show Device and Models");
  await page.locator(".terminal-wrapper", { hasText: /ONNX Runtime/ }).waitFor();
});
