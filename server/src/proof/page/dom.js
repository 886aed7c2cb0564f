/** @import { Action } from "./types.js" */

/**
 * An element. Strings among `children` become text nodes: nothing on this page is ever parsed as HTML.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {NoInfer<Partial<HTMLElementTagNameMap[Tag]>>} properties
 * @param {(Node | string | false | null | undefined)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function h(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, properties);
  element.append(...children.flatMap((child) => (child ? [child] : [])));
  return element;
}

/** @param {string} key as in {@link Action} */
export function keycap(key) {
  const name = key
    .replace(/Key|Digit/, "")
    .replace("ArrowLeft", "←")
    .replace("ArrowRight", "→");
  return h("kbd", { dir: "ltr", ariaHidden: "true" }, name);
}

/**
 * The key of `event`, as in {@link Action}.
 * @param {KeyboardEvent} event
 */
export function keyOf(event) {
  const held = [(event.ctrlKey || event.metaKey) && "Ctrl", event.altKey && "Alt", event.shiftKey && "Shift"];
  return [...held.filter(Boolean), event.code.replace(/^Numpad(?=\d)/, "Digit")].join("+");
}

/** Runs tasks one after another, so that quick key presses act in the order typed. */
export class Queue {
  /** @type {Promise<unknown>} */
  #last = Promise.resolve();

  /**
   * @template Result
   * @param {() => Result} task
   */
  add(task) {
    const result = this.#last.then(task);
    this.#last = result.catch(() => undefined);
    return result;
  }
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}
