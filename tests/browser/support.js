// What the browser tests share. `cargo xtask test` runs them, and names the programs in the environment.
import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";

/** How long any one condition may take to come true, on a slow and busy machine. */
export const PATIENCE = 120_000;

/** A vowelled story with three faults: a wrong ending, a doubled mark and a bare word. */
export const STORY = readFileSync(join(import.meta.dirname, "story.shakkil"), "utf8");

/** @param {string} name */
export function fromEnvironment(name) {
  return process.env[name] ?? assert.fail(`${name} is not set: run these tests with cargo xtask test`);
}

/** A new folder, removed when the tests end. */
export function scratch() {
  const folder = mkdtempSync(join(tmpdir(), "shakkil-"));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}

export function launch() {
  return chromium.launch({ executablePath: fromEnvironment("CHROMIUM"), args: ["--disable-gpu", "--disable-quic"] });
}

/**
 * A page in a context of its own.
 * @param {import("playwright-core").Browser} browser
 * @param {import("playwright-core").BrowserContextOptions} options
 */
export async function newPage(browser, options = {}) {
  const context = await browser.newContext({ viewport: { width: 1280, height: 760 }, locale: "en", ...options });
  context.setDefaultTimeout(PATIENCE);
  return context.newPage();
}

/**
 * The first loopback address that a server prints.
 * @param {import("node:stream").Readable} output
 */
export async function addressIn(output) {
  for await (const line of createInterface(output)) {
    const address = /http:\/\/127\.0\.0\.1:\S+/.exec(line)?.[0];
    if (!address) continue;
    setImmediate(() => output.resume());
    return address;
  }
  return assert.fail("the server ended without giving an address");
}

/**
 * Repeats `check` until it no longer throws.
 * @template Result
 * @param {() => Result} check
 */
export async function eventually(check) {
  const end = Date.now() + PATIENCE;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > end) throw error;
      await sleep(100);
    }
  }
}

/**
 * @param {import("playwright-core").Page} page
 * @param {string} name
 */
export async function screenshot(page, name) {
  const folder = process.env.SCREENSHOTS;
  if (!folder) return;
  mkdirSync(folder, { recursive: true });
  await page.screenshot({ path: join(folder, `${name}.png`), animations: "disabled" });
}

/** @param {string} text */
export function strip(text) {
  return text.replace(/[\u064b-\u0652]/g, "");
}
