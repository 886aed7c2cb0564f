import { h, keycap, messageOf } from "./dom.js";
import { KINDS, say } from "./labels.js";
import { typed } from "./passage.js";
/** @import { Page } from "./page.js" */
/** @import { Action, Reading, Span, Spot } from "./types.js" */

/** What is known about the selected word, and what can be done to it. */
export class Card {
  element = h("div", { className: "card" });
  /** @type {Action[]} */
  #tools = [];
  /** @type {Action[]} */
  #choices = [];
  /** @type {Action[]} */
  #edit = [];
  #page;
  #spot;
  #list = h("ol", { className: "readings", ariaBusy: "true" });
  #translation = h("p", { className: "translation", dir: "ltr", lang: "en" });

  /**
   * @param {Page} page
   * @param {Spot} spot
   */
  constructor(page, spot) {
    this.#page = page;
    this.#spot = spot;
    const { host } = page;
    const [finding] = spot.findings;
    this.#tools.push({ label: say("Translate", "ترجِم"), keys: ["KeyT"], run: () => this.#translate() });
    if (host.ignore && finding) {
      const run = () => page.change(spot, host.ignore?.(spot, finding));
      this.#tools.push({ label: say("Ignore", "تجاهَل"), keys: ["KeyI"], run });
    }
    if (host.addWord && /[\u064b-\u0652]/.test(typed(spot)) && spot.word) {
      const run = () => page.change(spot, host.addWord?.(typed(spot)));
      this.#tools.push({ label: say("Add to word list", "أضِف إلى القائمة"), keys: ["KeyW"], run });
    }
    this.element.append(
      h("p", { className: "headword", lang: "ar" }, spot.word ? typed(spot) : `◌${typed(spot)}`),
      ...spot.findings.map(({ code, message }) =>
        h("div", { className: `note ${code}` }, h("strong", {}, KINDS.get(code)), h("p", { dir: "ltr" }, message)),
      ),
      this.#list,
      host.replace ? this.#ownReading() : "",
      h("div", { className: "tools" }, ...this.#tools.map((action) => page.button(action))),
      this.#translation,
    );
    this.#offer([]);
    (spot.word ? host.readings(spot) : Promise.resolve([]))
      .then((readings) => this.#offer(readings))
      .catch((/** @type {unknown} */ error) => this.#list.after(h("p", { dir: "ltr" }, messageOf(error))))
      .finally(() => (this.#list.ariaBusy = "false"));
  }

  get actions() {
    return [...this.#tools, ...this.#choices, ...this.#edit];
  }

  /**
   * Lists the fixes, then the other readings. Those known at once come first, so their numbers never move.
   * @param {Reading[]} readings
   */
  #offer(readings) {
    const spot = this.#spot;
    /** @type {Map<string, Span>} */
    const spans = new Map();
    for (const finding of spot.findings) for (const text of finding.suggestions) spans.set(text, finding);
    const known = spot.word && spans.size === 0 ? [spot.word.reading] : [];
    for (const text of [...known, ...readings.map(({ text }) => text)]) if (!spans.has(text)) spans.set(text, spot);

    this.#choices = [];
    const rows = [...spans].slice(0, 9).map(([text, span], at) => {
      const { gloss, probability } = readings.find((reading) => reading.text === text) ?? {};
      const key = `Digit${at + 1}`;
      const action = { label: text, keys: [key], run: () => this.#choose(span, text) };
      const editable = "replace" in this.#page.host;
      if (editable) this.#choices.push(action);
      const row = h(
        "button",
        { disabled: !editable, ariaCurrent: String(text === typed(spot)), onclick: () => this.#page.run(action) },
        editable && keycap(key),
        h("bdi", { className: "reading", lang: "ar" }, text || say("(remove)", "(احذف)")),
        h("span", { className: "gloss", dir: "ltr", lang: "en" }, gloss),
        probability !== undefined && h("span", { className: "percent", dir: "ltr" }, percent(probability)),
      );
      row.style.setProperty("--share", `${(probability ?? 0) * 100}%`);
      return h("li", {}, row);
    });
    this.#list.replaceChildren(...rows);
  }

  #ownReading() {
    const label = say("Or type the reading", "أو اكتب القراءة");
    const input = h("input", { value: typed(this.#spot), lang: "ar", ariaLabel: label, spellcheck: false });
    /** @param {SubmitEvent} event */
    const onsubmit = (event) => {
      event.preventDefault();
      input.blur();
      this.#page.run({ label, run: () => this.#choose(this.#spot, input.value.trim()) });
    };
    this.#edit = [{ label, keys: ["KeyE"], run: () => input.focus() }];
    return h("form", { className: "own", onsubmit }, keycap("KeyE"), input, h("button", {}, say("Apply", "طبِّق")));
  }

  /**
   * @param {Span} span
   * @param {string} text
   */
  #choose(span, text) {
    return this.#page.change(this.#spot, this.#page.host.replace?.(this.#spot, span, text));
  }

  async #translate() {
    this.#translation.replaceChildren("…");
    const translation = await this.#page.host.translate(this.#spot).finally(() => this.#translation.replaceChildren());
    const text = translation?.text ?? say("This sentence has no translation here.", "لا ترجمة لهذه الجملة هنا.");
    const doubt = translation?.unsure ? h("em", {}, say("Unsure translation", "ترجمة غير مؤكَّدة")) : "";
    this.#translation.append(text, doubt);
    this.#translation.scrollIntoView({ block: "nearest" });
  }
}

/** @param {number} probability */
function percent(probability) {
  return probability < 0.01 ? "<1%" : `${Math.round(probability * 100)}%`;
}
