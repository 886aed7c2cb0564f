import { Card } from "./card.js";
import { h, keycap, keyOf, messageOf, Queue } from "./dom.js";
import { KINDS, say } from "./labels.js";
import { Sheet } from "./sheet.js";
/** @import { Action, Code, Host, Spot } from "./types.js" */

/** The whole page: its bars, the text, the card of the selected word, and the keyboard. */
export class Page {
  host;
  sheet;
  /** The document's name. */
  title = h("h1", { dir: "auto" });
  /** Where a host adds buttons of its own. */
  tools = h("div", { className: "tools" });
  /** @type {Action[]} */
  actions = [];
  /** @type {Spot | undefined} */
  #spot;
  /** @type {Card | undefined} */
  #card;
  #queue = new Queue();
  #aside = h("aside", { ariaLive: "polite" });
  #notice = h("div", { className: "notice", role: "status", dir: "auto", hidden: true });
  #progress = h("progress", { value: 0 });
  /** @type {Map<Code, { shown: HTMLInputElement, count: HTMLElement }>} */
  #filters = new Map();
  #help;

  /** @param {Host} host */
  constructor(host) {
    this.host = host;
    this.sheet = new Sheet(host, (error) => this.#arrived(error));
    const propose = h("input", { type: "checkbox", onchange: () => this.sheet.propose(propose.checked) });
    /** @type {(direction: 1 | -1) => () => unknown} */
    const toFinding = (direction) => () => this.#step(direction);
    /** @type {(direction: 1 | -1) => () => unknown} */
    const toWord = (direction) => async () => this.#select(await this.sheet.seek(this.#spot, direction, Boolean), true);
    const next = { label: say("Next finding", "الملاحظة التالية"), keys: ["KeyN", "KeyJ"], run: toFinding(1) };
    const previous = { label: say("Previous", "السابقة"), keys: ["KeyP", "KeyK", "Shift+KeyN"], run: toFinding(-1) };
    const marks = {
      label: say("Show proposed marks", "أظهِر الضبط المقترح"),
      keys: ["KeyM"],
      run: () => propose.click(),
    };
    this.actions.push(
      next,
      previous,
      { label: say("Next word", "الكلمة التالية"), keys: ["ArrowLeft"], run: toWord(1) },
      { label: say("Previous word", "الكلمة السابقة"), keys: ["ArrowRight"], run: toWord(-1) },
      marks,
      { label: say("Close the word", "أغلِق الكلمة"), keys: ["Escape"], run: () => this.#select(undefined) },
    );
    this.#help = h(
      "div",
      { className: "help" },
      h("p", {}, say("Select a word to see its readings.", "اختر كلمة لترى قراءاتها.")),
      ...this.actions.map(({ label, keys }) => h("p", {}, keycap(keys?.[0] ?? ""), label)),
    );
    this.#aside.append(this.#help);

    const kinds = [...KINDS].map(([code, name]) => {
      const onchange = () => this.sheet.element.classList.toggle(`no-${code}`);
      const filter = { shown: h("input", { type: "checkbox", checked: true, onchange }), count: h("b") };
      this.#filters.set(code, filter);
      return h("label", { className: `kind ${code}` }, filter.shown, name, filter.count);
    });
    const steps = h("div", { className: "tools" }, this.button(previous), this.button(next));
    Object.assign(document.documentElement, { dir: "rtl", lang: say("en", "ar") });
    document.body.append(
      h(
        "header",
        {},
        h("div", { className: "bar top" }, h("span", { className: "logo", lang: "ar" }, "شَكِّلْ"), this.title, this.tools),
        h("nav", { className: "bar" }, ...kinds, h("label", { className: "kind" }, propose, marks.label), steps),
        this.#progress,
      ),
      h("main", {}, h("div", { className: "desk" }, this.sheet.element), this.#aside),
      this.#notice,
    );
    this.#notice.onclick = () => this.tell("");
    this.sheet.element.onclick = ({ target }) => {
      if (getSelection()?.isCollapsed) this.#select(this.sheet.spotOf(/** @type {Element} */ (target)), true);
    };
    document.addEventListener("keydown", (event) => this.#press(event));
  }

  /** @param {Action} action */
  button(action) {
    const key = action.keys?.[0];
    return h("button", { onclick: () => this.run(action) }, action.label, key && !key.includes("+") && keycap(key));
  }

  /** @param {Action} action */
  run(action) {
    this.#queue
      .add(() => {
        this.tell("");
        return action.run();
      })
      .catch((/** @type {unknown} */ error) => this.tell(messageOf(error), true));
  }

  /** @param {string} message shown until the reader's next action */
  tell(message, failed = false) {
    Object.assign(this.#notice, { textContent: message, hidden: !message });
    this.#notice.classList.toggle("failed", failed);
  }

  /**
   * Shows the outcome of a change to `spot`, and goes on to the next finding if that settled it.
   * @param {Spot} spot
   * @param {Promise<unknown> | undefined} change
   */
  async change(spot, change) {
    try {
      await change;
    } finally {
      await this.sheet.reload(spot.index);
    }
    if (spot.findings.length > 0 && this.#spot?.findings.length === 0) await this.#step(1);
  }

  /**
   * Selects what is at a place, without telling the host.
   * @param {number} index
   * @param {number} offset
   */
  async follow(index, offset) {
    await this.sheet.reload(index);
    const spot = this.sheet.spotAt(index, offset);
    if (spot) this.#select(spot);
  }

  /** Starts on another document. */
  async clear() {
    this.#select(undefined);
    await this.sheet.clear();
  }

  /** @param {1 | -1} direction */
  async #step(direction) {
    const spot = await this.sheet.seek(this.#spot, direction, ({ findings }) =>
      findings.some(({ code }) => this.#filters.get(code)?.shown.checked),
    );
    if (spot) this.#select(spot, true);
    else this.tell(say("No findings are left.", "لم تبقَ ملاحظات."));
  }

  /** @param {Spot | undefined} spot */
  #select(spot, byReader = false) {
    this.#show(spot);
    if (!spot) return;
    spot.element.scrollIntoView({ block: "nearest" });
    if (byReader) this.host.selected?.(spot);
  }

  /** @param {Spot | undefined} spot */
  #show(spot) {
    if (spot === this.#spot) return;
    this.#spot?.element.classList.remove("selected");
    spot?.element.classList.add("selected");
    this.#spot = spot;
    this.#card = spot && new Card(this, spot);
    this.#aside.replaceChildren(this.#card?.element ?? this.#help);
  }

  /** @param {unknown} error */
  #arrived(error) {
    if (error !== undefined) this.tell(messageOf(error), true);
    if (this.#spot) this.#show(this.sheet.spotAt(this.#spot.index, this.#spot.start));
    const { progress, counts } = this.sheet;
    Object.assign(this.#progress, { value: progress, hidden: progress === 1 || !this.host.whole });
    if (!this.host.whole) return;
    for (const [code, { count }] of this.#filters) count.textContent = String(counts.get(code) ?? 0);
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const field = /** @type {Element} */ (event.target).closest("dialog, .own input");
    if (field) {
      if (event.code === "Escape" && field instanceof HTMLInputElement) field.blur();
      return;
    }
    const key = keyOf(event);
    const find = () => [...this.actions, ...(this.#card?.actions ?? [])].find(({ keys }) => keys?.includes(key));
    if (find()) event.preventDefault();
    // A key typed ahead belongs to the word that is selected when its turn comes.
    if (find() || /^(Key|Digit)/.test(key)) this.run({ label: key, run: () => find()?.run() });
  }
}
