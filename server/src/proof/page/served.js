import { h } from "./dom.js";
import { say } from "./labels.js";
import { Page } from "./page.js";
/** @import { Action, Reading, Slice, Spot, Translation } from "./types.js" */

/**
 * As in ../document.rs.
 * @typedef {object} State
 * @property {string} name
 * @property {"nowhere" | "disk" | "upload" | "paste"} origin
 * @property {boolean} changed
 * @property {boolean} canUndo
 */

/** @type {State} */
let state = { name: "", origin: "nowhere", changed: false, canUndo: false };

/**
 * @param {string} path
 * @param {BodyInit} body
 */
async function post(path, body) {
  const response = await fetch(path, { method: "POST", body }).catch(() => {
    throw new Error(say("shakkil proof is no longer running.", "توقَّف الأمر shakkil proof."));
  });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

/**
 * @param {string} call
 * @param {object} details
 * @returns {Promise<unknown>}
 */
async function ask(call, details = {}) {
  return (await post("call", JSON.stringify({ call, ...details }))).json();
}

/**
 * Makes a call that answers with the document's state.
 * @param {string} call
 * @param {object} details
 */
async function update(call, details = {}) {
  state = /** @type {State} */ (await ask(call, details));
  const { name, origin } = state;
  page.title.textContent = name;
  page.title.classList.toggle("changed", state.changed);
  document.title = `${state.changed ? "• " : ""}${name || "Shakkil"}`;
  buttons.undo.disabled = !state.canUndo;
  buttons.save.hidden = origin !== "disk";
  buttons.copy.hidden = origin !== "paste";
  buttons.save.disabled = !state.changed;
  buttons.download.disabled = buttons.diacritize.disabled = origin === "nowhere";
}

/** @param {Spot} spot */
function placeOf({ index, passage, start }) {
  return { passage: index, was: passage.text, offset: start };
}

const page = new Page({
  whole: true,
  passages: async (start, count) => /** @type {Slice} */ (await ask("passages", { start, count })),
  readings: async (spot) => /** @type {Reading[]} */ (await ask("readings", placeOf(spot))),
  translate: async (spot) => /** @type {Translation | null} */ (await ask("translate", placeOf(spot))),
  replace: (spot, { start, end }, text) => update("replace", { ...placeOf(spot), offset: start, end, text }),
  ignore: (spot, { start, code }) => update("ignore", { ...placeOf(spot), offset: start, code }),
  addWord: (word) => update("add-word", { word }),
});

/**
 * @param {string} name
 * @param {Blob | string} content
 * @param {"upload" | "paste"} how
 */
function openDocument(name, content, how) {
  const run = async () => {
    if (state.changed && !confirm(say("Discard the unsaved changes?", "أتُهمَل التغييرات غير المحفوظة؟"))) return;
    await post(how, new Blob([`${JSON.stringify(name)}\n`, content]));
    await update("state");
    await page.clear();
  };
  chooser.close();
  page.run({ label: name, run });
}

const pasted = h("textarea", { lang: "ar", placeholder: say("Paste Arabic text here", "الصق النص العربي هنا") });
const picker = h("input", { type: "file", hidden: true });
picker.onchange = () => {
  const file = picker.files?.[0];
  if (file) openDocument(file.name, file, "upload");
  picker.value = "";
};
const readPasted = () => openDocument("text.txt", pasted.value, "paste");
const chooser = h(
  "dialog",
  {},
  pasted,
  h(
    "div",
    { className: "tools" },
    h("button", { className: "primary", onclick: readPasted }, say("Proofread this text", "دقِّق هذا النص")),
    h("button", { onclick: () => picker.click() }, say("Choose a file", "اختر ملفًا")),
    h("small", { dir: "ltr" }, "DOCX · EPUB · TXT · Markdown · HTML · LaTeX · SRT · VTT"),
    h("button", { onclick: () => chooser.close() }, say("Cancel", "ألغِ")),
  ),
  picker,
);
document.body.append(chooser);
document.addEventListener("dragover", (event) => event.preventDefault());
document.addEventListener("drop", (event) => {
  const file = event.dataTransfer?.files[0];
  if (!file) return;
  event.preventDefault();
  openDocument(file.name, file, "upload");
});

async function download() {
  const href = URL.createObjectURL(await (await post("download", "")).blob());
  h("a", { href, download: state.name }).click();
  await update("state");
}

async function save() {
  if (state.origin !== "disk") return download();
  await update("save");
  page.tell(say("Saved.", "حُفِظ الملف."));
}

async function copy() {
  await navigator.clipboard.writeText(await (await post("download", "")).text());
  await update("state");
  page.tell(say("Copied.", "نُسِخ النص."));
}

/** @param {string} call that may change any passage */
async function changeAll(call) {
  page.tell("…");
  await update(call);
  page.tell("");
  page.sheet.refresh();
}

/** @param {Action} action */
function tool(action) {
  page.actions.push(action);
  return page.tools.appendChild(page.button(action));
}

const buttons = {
  open: tool({ label: say("Open or paste", "افتح أو الصق"), keys: ["Ctrl+KeyO"], run: () => chooser.showModal() }),
  diacritize: tool({ label: say("Diacritize all", "شكِّل النص كله"), run: () => changeAll("diacritize") }),
  undo: tool({ label: say("Undo", "تراجَع"), keys: ["Ctrl+KeyZ", "KeyU"], run: () => changeAll("undo") }),
  copy: tool({ label: say("Copy text", "انسخ النص"), run: copy }),
  download: tool({ label: say("Download", "نزِّل"), run: download }),
  save: tool({ label: say("Save", "احفظ"), keys: ["Ctrl+KeyS"], run: save }),
};
buttons.save.className = "primary";

addEventListener("beforeunload", (event) => state.changed && event.preventDefault());
// The house style may have been edited while the reader was in another window.
addEventListener("focus", () => void page.sheet.reload(0));
page.run({
  label: "",
  run: async () => {
    await update("state");
    if (state.origin === "nowhere") chooser.showModal();
  },
});
