import { say } from "./labels.js";
import { Page } from "./page.js";
/** @import { Passage, Translation } from "./types.js" */

/**
 * What ../report.rs puts in the file.
 * @typedef {object} Report
 * @property {{ name: string, passages: Passage[] }[]} chapters
 * @property {Partial<Record<string, string>>} glosses by reading
 * @property {Partial<Record<number, [start: number, end: number, Translation][]>>} sentences by passage
 */

/** @type {unknown} */
const embedded = JSON.parse(document.getElementById("data")?.textContent ?? "");
const { chapters, glosses, sentences } = /** @type {Report} */ (embedded);
const several = chapters.length > 1;
const passages = chapters.flatMap(({ name, passages }) =>
  passages.map((passage, at) => (several && at === 0 ? { ...passage, title: name } : passage)),
);

const page = new Page({
  whole: true,
  passages: (start, count) =>
    Promise.resolve({ version: 0, total: passages.length, passages: passages.slice(start, start + count) }),
  readings: ({ findings, word }) => {
    const texts = [...findings.flatMap(({ suggestions }) => suggestions), ...(word ? [word.reading] : [])];
    const known = word && findings.every(({ code }) => code === "low-confidence") ? word : undefined;
    return Promise.resolve(
      texts.map((text) => ({
        text,
        gloss: glosses[text] ?? null,
        probability: text === known?.reading ? known.percent / 100 : undefined,
      })),
    );
  },
  translate: (spot) =>
    Promise.resolve(
      sentences[spot.index]?.find(([start, end]) => start <= spot.start && spot.start < end)?.[2] ?? null,
    ),
});
document.title = several ? say(`${chapters.length} files`, `الملفات: ${chapters.length}`) : (chapters[0]?.name ?? "");
page.title.append(document.title);
