import { h } from "./dom.js";
/** @import { Passage, Spot } from "./types.js" */

/**
 * The words of a passage and its findings outside words, in order.
 * @param {Passage} passage
 * @param {number} index
 * @returns {Spot[]}
 */
function spotsOf(passage, index) {
  /** @type {(start: number, end: number) => Spot} */
  const spot = (start, end) => ({ index, passage, start, end, findings: [], element: h("span") });
  /** @type {Spot[]} */
  const spots = passage.words.map(([start, end, reading, percent]) => ({
    ...spot(start, end),
    word: { reading: reading ?? passage.text.slice(start, end), percent },
  }));
  let at = 0;
  for (const finding of passage.findings.toSorted((a, b) => a.start - b.start)) {
    while ((spots[at]?.end ?? Infinity) <= finding.start) at++;
    if ((spots[at]?.start ?? Infinity) >= finding.end) spots.splice(at, 0, spot(finding.start, finding.end));
    spots[at]?.findings.push(finding);
  }
  return spots;
}

/** @param {Spot} spot */
export function typed(spot) {
  return spot.passage.text.slice(spot.start, spot.end);
}

/**
 * @param {Passage} passage
 * @param {number} index
 * @param {boolean} propose whether words are shown with the marks that the model would add
 */
export function drawPassage(passage, index, propose) {
  const spots = spotsOf(passage, index);
  const paragraph = h("p", spots.length > 0 ? {} : { dir: "auto", className: "foreign" });
  /** @type {(start: number, end?: number) => string} U+FFFC stands for code, maths or an address. */
  const between = (start, end) => passage.text.slice(start, end).replaceAll("\ufffc", "▫");
  let done = 0;
  for (const spot of spots) {
    const shown = propose && spot.word ? spot.word.reading : typed(spot);
    spot.element.append(shown);
    spot.element.classList.add(spot.word ? "word" : "stray", ...spot.findings.map(({ code }) => code));
    spot.element.classList.toggle("proposed", shown !== typed(spot));
    paragraph.append(between(done, spot.start), spot.element);
    done = spot.end;
  }
  paragraph.append(between(done));
  const title = passage.title === undefined ? [] : [h("h2", { dir: "auto" }, passage.title)];
  return { spots, elements: passage.text.trim() ? [...title, paragraph] : title };
}
