import { h, messageOf, Queue } from "./dom.js";
import { drawPassage } from "./passage.js";
/** @import { Code, Host, Passage, Spot } from "./types.js" */

/** How many passages are fetched and laid out together. */
const BLOCK = 40;

/**
 * @typedef {object} Block
 * @property {HTMLElement} element
 * @property {Passage[]} passages
 * @property {Spot[]} spots
 * @property {Code[]} codes of every finding in it
 * @property {boolean} visible
 * @property {number} epoch when it was fetched; 0 if never
 */

/** The document's text. It arrives block by block, those in view first, so a book opens as fast as a page. */
export class Sheet {
  element = h("article", { lang: "ar" });
  #host;
  #changed;
  /** @type {Block[]} */
  #blocks = [];
  /** Rises whenever the fetched blocks may be out of date. */
  #epoch = 1;
  /** @type {number | undefined} */
  #version;
  #propose = false;
  #fetches = new Queue();
  #filling = false;
  #watcher = new IntersectionObserver(
    (entries) => {
      const seen = new Map(entries.map((entry) => [entry.target, entry.isIntersecting]));
      for (const block of this.#blocks) block.visible = seen.get(block.element) ?? block.visible;
      void this.#fill();
    },
    { rootMargin: "100% 0px" },
  );

  /**
   * @param {Host} host
   * @param {(error?: unknown) => void} changed called after each fetch
   */
  constructor(host, changed) {
    this.#host = host;
    this.#changed = changed;
    this.#resize(1);
  }

  /** The share of the document that has arrived. */
  get progress() {
    return this.#blocks.filter((block) => block.epoch > 0).length / this.#blocks.length;
  }

  /** How many findings of each kind have arrived. */
  get counts() {
    /** @type {Map<Code, number>} */
    const counts = new Map();
    for (const code of this.#blocks.flatMap((block) => block.codes)) counts.set(code, (counts.get(code) ?? 0) + 1);
    return counts;
  }

  /** @param {boolean} propose whether words are shown with the marks that the model would add */
  propose(propose) {
    this.#propose = propose;
    this.#blocks.forEach((block, number) => this.#draw(block, number));
    this.#changed();
  }

  /** Takes note that any passage may have changed. */
  refresh() {
    this.#epoch++;
    void this.#fill();
  }

  /** Starts on another document. */
  clear() {
    return this.#fetches.add(() => {
      this.#resize(0);
      this.#resize(1);
    });
  }

  /** @param {number} index of a passage that has changed */
  reload(index) {
    return this.#fetch(Math.floor(index / BLOCK), true);
  }

  /**
   * The spot that has arrived at a place, or else the last one before it in its passage.
   * @param {number} index
   * @param {number} offset
   */
  spotAt(index, offset) {
    const spots = this.#blocks[Math.floor(index / BLOCK)]?.spots.filter((spot) => spot.index === index) ?? [];
    return spots.findLast((spot) => spot.start <= offset) ?? spots[0];
  }

  /** @param {Element} element */
  spotOf(element) {
    const block = this.#blocks.find((block) => block.element.contains(element));
    return block?.spots.find((spot) => spot.element === element);
  }

  /**
   * The nearest wanted spot past `from`, wrapping round the document.
   * @param {Spot | undefined} from
   * @param {1 | -1} direction
   * @param {(spot: Spot) => boolean} wanted
   */
  async seek(from, direction, wanted) {
    await this.#fetch(0);
    const count = this.#blocks.length;
    const first = from ? Math.floor(from.index / BLOCK) : direction > 0 ? 0 : count - 1;
    /** @type {(spot: Spot) => boolean} */
    const past = (spot) => !from || (spot.index - from.index || spot.start - from.start) * direction > 0;
    for (let step = 0; step <= count; step++) {
      const number = (first + step * direction + count) % count;
      await this.#fetch(number);
      const spots = this.#blocks[number]?.spots.filter((spot) => wanted(spot) && (step > 0 || past(spot)));
      if (spots?.length) return spots.at(direction > 0 ? 0 : -1);
    }
    return undefined;
  }

  /** Fetches what is due until nothing is. */
  async #fill() {
    if (this.#filling) return;
    this.#filling = true;
    for (let number = this.#due(); number >= 0; number = this.#due()) {
      await this.#fetch(number);
      // Lets clicks and keys in when the host answers at once.
      await new Promise((resume) => setTimeout(resume));
    }
    this.#filling = false;
  }

  #due() {
    /** @type {((block: Block) => boolean)[]} */
    const urgencies = [(block) => block.visible];
    if (this.#host.whole) urgencies.push((block) => block.epoch === 0, Boolean);
    const due = urgencies.map((urgent) =>
      this.#blocks.findIndex((block) => block.epoch < this.#epoch && urgent(block)),
    );
    return due.find((number) => number >= 0) ?? -1;
  }

  /** @param {number} number */
  #fetch(number, always = false) {
    return this.#fetches.add(async () => {
      if (!always && this.#blocks[number]?.epoch === this.#epoch) return;
      let epoch = this.#epoch;
      try {
        const { version, total, passages } = await this.#host.passages(number * BLOCK, BLOCK);
        if (version !== (this.#version ?? version)) {
          this.#epoch++;
          epoch++;
          void this.#fill();
        }
        this.#version = version;
        // An empty document still has a block, to learn when it grows.
        this.#resize(Math.max(1, Math.ceil(total / BLOCK)));
        const block = this.#blocks[number];
        if (!block) return;
        const same = block.epoch > 0 && JSON.stringify(block.passages) === JSON.stringify(passages);
        Object.assign(block, { epoch, passages });
        if (!same) this.#draw(block, number);
        this.#changed();
      } catch (error) {
        const block = this.#blocks[number];
        if (block?.epoch === 0) block.element.append(h("p", { className: "foreign", dir: "auto" }, messageOf(error)));
        if (block) block.epoch = epoch;
        this.#changed(error);
      }
    });
  }

  /**
   * @param {Block} block
   * @param {number} number
   */
  #draw(block, number) {
    const drawn = block.passages.map((passage, at) => drawPassage(passage, number * BLOCK + at, this.#propose));
    block.spots = drawn.flatMap(({ spots }) => spots);
    block.codes = block.passages.flatMap(({ findings }) => findings.map(({ code }) => code));
    block.element.replaceChildren(...drawn.flatMap(({ elements }) => elements));
    block.element.classList.toggle("pending", block.epoch === 0);
  }

  /** @param {number} count of blocks */
  #resize(count) {
    for (const { element } of this.#blocks.splice(count)) {
      this.#watcher.unobserve(element);
      element.remove();
    }
    while (this.#blocks.length < count) {
      const element = this.element.appendChild(h("section", { className: "pending" }));
      this.#blocks.push({ element, passages: [], spots: [], codes: [], visible: false, epoch: 0 });
      this.#watcher.observe(element);
    }
  }
}
