// The proofreading page in Chromium, served and as a report.
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { addressIn, eventually, fromEnvironment, launch, newPage, scratch } from "./support.js";
import { screenshot, STORY, strip } from "./support.js";
/** @import { TestContext } from "node:test" */
/** @import { BrowserContextOptions, Page } from "playwright-core" */

const SHAKKIL = fromEnvironment("SHAKKIL");
const [WRONG, RIGHT] = ["الْمَدِينَةُ", "الْمَدِينَةِ"];
const HOSTILE = `قال <img src=x onerror="document.title='run'"> </script><!-- &amp; 😀 جَلَسََ هنا`;

const browser = await launch();
after(() => browser.close());

/**
 * Opens `address`. The test fails if the page throws, or asks for anything from elsewhere.
 * @param {TestContext} t
 * @param {string} address
 * @param {BrowserContextOptions} [options]
 */
async function visit(t, address, options) {
  const page = await newPage(browser, options);
  /** @type {string[]} */
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("request", (request) => {
    if (new URL(request.url()).origin !== new URL(address).origin) faults.push(request.url());
  });
  t.after(async () => {
    await page.context().close();
    assert.deepEqual(faults, []);
  });
  await page.goto(address);
  return page;
}

/**
 * Runs `shakkil proof` on a file with `text`, or on none.
 * @param {TestContext} t
 * @param {string} [text]
 * @param {BrowserContextOptions} [options]
 */
async function proof(t, text, options) {
  const cwd = scratch();
  const file = join(cwd, "رحلة.md");
  if (text !== undefined) writeFileSync(file, text);
  const args = ["proof", "--device=cpu", "--threads=1", ...(text === undefined ? [] : [file])];
  const server = spawn(SHAKKIL, args, { cwd, stdio: ["ignore", "pipe", "inherit"] });
  const address = addressIn(server.stdout);
  try {
    return { page: await visit(t, await address, options), file, cwd };
  } finally {
    t.after(() => server.kill());
  }
}

/**
 * @param {Page} page
 * @param {string} word
 */
function selected(page, word) {
  return page.locator("article .selected", { hasText: word }).waitFor();
}

/**
 * @param {Page} page
 * @param {string} name
 */
function press(page, name) {
  return page.getByRole("button", { name, exact: true }).click();
}

void test("a proofreader steps through findings by keyboard, fixes them and saves", async (t) => {
  const text = `\ufeff# إِلَى ${WRONG}\r\n\r\nثُمَّ **جَلَسََ**.\r\n`;
  const { page, file } = await proof(t, text);
  await page.locator("article .suspect-mark", { hasText: WRONG }).waitFor();
  assert.equal(await page.locator("nav .malformed-marks b").innerText(), "1");

  await page.keyboard.press("n");
  await selected(page, WRONG);
  await page.locator(".readings[aria-busy=false]").waitFor();
  assert.equal(await page.locator(".readings .reading").first().innerText(), RIGHT);

  // Typed ahead: the second key must wait for the next finding.
  await page.keyboard.type("11");
  await page.locator("nav .malformed-marks b", { hasText: "0" }).waitFor();
  assert.equal(readFileSync(file, "utf8"), text);
  await page.keyboard.press("Control+s");
  await page.getByText("Saved.").waitFor();
  assert.equal(readFileSync(file, "utf8"), text.replace(WRONG, RIGHT).replace("جَلَسََ", "جَلَسَ"));

  await page.keyboard.type("uu");
  await page.locator("article .suspect-mark", { hasText: WRONG }).waitFor();
  await page.reload();
  await press(page, "Save");
  await page.getByText("Saved.").waitFor();
  assert.equal(readFileSync(file, "utf8"), text);
});

void test("a word has its readings with glosses, and its sentence in English", async (t) => {
  const { page } = await proof(t, STORY);
  await page.getByText(WRONG).click();
  await page
    .locator(".readings li", { hasText: RIGHT })
    .getByText(/city|town|medina/i)
    .waitFor();
  await page.keyboard.press("t");
  await page.locator(".translation", { hasText: /city|town/i }).waitFor();
  await screenshot(page, "page");
});

void test("the first word of a line is on the right", async (t) => {
  const { page } = await proof(t, "CPU ثم ذهب الولد.", { locale: "ar", colorScheme: "dark" });
  const words = page.locator("article .word");
  await words.nth(1).click();
  const lefts = await words.evaluateAll((all) => all.map((word) => word.getBoundingClientRect().left));
  assert.equal(lefts.length, 3);
  assert.deepEqual(
    lefts,
    lefts.toSorted((a, b) => b - a),
  );
  await page.keyboard.press("ArrowLeft");
  await selected(page, "الولد");
  await page.keyboard.press("m");
  await page.locator(".proposed", { hasText: "ذَهَبَ" }).waitFor();
  await page.locator(".readings[aria-busy=false]").waitFor();
  await screenshot(page, "page-arabic-dark");
});

void test("a file changed on disk is not overwritten, and the corrections can still be had", async (t) => {
  const { page, file } = await proof(t, STORY);
  await page.getByText(WRONG).click();
  await page.keyboard.press("e");
  await page.getByLabel("Or type the reading").fill(RIGHT);
  await page.keyboard.press("Enter");
  await page.locator("h1.changed").waitFor();
  writeFileSync(file, "نص آخر");
  await press(page, "Save");
  await page.locator(".notice.failed", { hasText: "changed by another program" }).waitFor();
  assert.equal(readFileSync(file, "utf8"), "نص آخر");
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Download")]);
  assert.equal(readFileSync(await download.path(), "utf8"), STORY.replace(WRONG, RIGHT));
});

void test("ignoring a finding and listing a word write the house style", async (t) => {
  const { page, cwd } = await proof(t, STORY);
  await page.getByText(WRONG).click();
  await page.keyboard.press("i");
  await page.locator("article .word:not(.suspect-mark)", { hasText: WRONG }).waitFor();
  await page.locator("article .selected", { hasNotText: WRONG }).waitFor();
  await page.locator("article").getByText("سَلْمَى").click();
  await page.keyboard.press("w");
  await eventually(() => assert.match(readFileSync(join(cwd, "shakkil.toml"), "utf8"), /سَلْمَى[^]*suspect-mark/));
});

void test("pasted text stays text, and a chosen file comes back with only its marks changed", async (t) => {
  const { page } = await proof(t);
  await page.locator("textarea").fill(HOSTILE);
  await screenshot(page, "page-paste");
  await press(page, "Proofread this text");
  await page.locator("article .malformed-marks", { hasText: "جَلَسََ" }).waitFor();
  assert.equal(await page.locator("article p").textContent(), HOSTILE);
  assert.equal(await page.locator("img").count(), 0);

  const html = '<p title="كتاب">ذهب <b>الولد</b> إلى المدرسة &amp; <code>رمز</code></p>\n';
  await page.locator("[type=file]").setInputFiles({ name: "درس.html", mimeType: "", buffer: Buffer.from(html) });
  await page.locator("h1", { hasText: "درس.html" }).waitFor();
  await press(page, "Diacritize all");
  await page.locator("article", { hasText: "ذَهَبَ" }).waitFor();
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Download")]);
  const saved = readFileSync(await download.path(), "utf8");
  assert.equal(strip(saved), html);
  assert.match(saved, /title="كتاب">ذَهَبَ <b>الْوَلَدُ<\/b>.*<code>رمز</);

  await page.locator("[type=file]").setInputFiles({ name: "old.txt", mimeType: "", buffer: Buffer.from([0xc7, 0xe1]) });
  await page.locator(".notice.failed", { hasText: "--encoding" }).waitFor();
  assert.equal(await page.locator("h1").innerText(), "درس.html");
});

void test("the keyboard reaches a finding at the far end of a long document, and wraps round", async (t) => {
  const lines = Array.from({ length: 400 }, (_, at) => `${at + 1} قَالَ الرَّجُلُ.`);
  const { page } = await proof(t, ["جَلَسََ الرَّجُلُ.", ...lines, "خَرَجََ الرَّجُلُ."].join("\n\n"));
  await page.locator("article .malformed-marks").first().waitFor();
  await page.locator("nav .suspect-mark input").uncheck();
  await page.keyboard.type("nn");
  await selected(page, "خَرَجََ");
  await eventually(async () => {
    const top = (await page.locator(".selected").boundingBox())?.y ?? NaN;
    assert.ok(top > 0 && top < 760, `the word is at ${top}`);
  });
  await page.locator("nav .malformed-marks b", { hasText: "2" }).waitFor();
  await page.keyboard.press("n");
  await selected(page, "جَلَسََ");
});

void test("the report works as a lone file", async (t) => {
  const cwd = scratch();
  writeFileSync(join(cwd, "a.txt"), STORY);
  writeFileSync(join(cwd, "b&amp;.txt"), HOSTILE);
  const check = spawnSync(SHAKKIL, ["check", "--device=cpu", "--format=html", "a.txt", "b&amp;.txt"], { cwd });
  assert.equal(check.status, 1, check.stderr.toString());
  writeFileSync(join(cwd, "report.html"), check.stdout);
  const page = await visit(t, pathToFileURL(join(cwd, "report.html")).href);

  await page.locator("h2").first().waitFor();
  assert.deepEqual(await page.locator("h2").allTextContents(), ["a.txt", "b&amp;.txt"]);
  assert.equal(await page.locator("article p").last().textContent(), HOSTILE);
  await page.getByText(WRONG).click();
  await page.keyboard.press("t");
  await page.locator(".translation", { hasText: /city|town/i }).waitFor();
  await page
    .locator(".readings li", { hasText: RIGHT })
    .getByText(/city|town|medina/i)
    .waitFor();
  await screenshot(page, "report");
  for (const box of await page.locator("nav .kind:not(.missing-marks) input:checked").elementHandles())
    await box.uncheck();
  await page.keyboard.press("n");
  await selected(page, "كتابا");
});
