// The proofreading page with the extension as its host.
import type { Range } from "vscode-languageclient";
import { Page } from "../../server/src/proof/page/page.js";
import type { Passage, Reading, Span, Spot, Translation } from "../../server/src/proof/page/types.js";
import type { Asked, Call, Preview, Told } from "../src/protocol.js";

/** A passage that remembers where its words and findings lay, in which version of the document. */
interface Placed extends Passage {
  version: number;
  wordRanges: Range[];
  findingRanges: Range[];
}

const editor = acquireVsCodeApi();
const waiting = new Map<number, (answer: { result?: unknown; error?: string }) => void>();
let lastId = 0;
let uri = "";
let page: Page | undefined;

function ask<Result>(call: Call): Promise<Result> {
  const id = ++lastId;
  editor.postMessage({ ...call, id, uri } satisfies Asked);
  return new Promise((resolve, reject) => {
    waiting.set(id, ({ result, error }) => (error ? reject(new Error(error)) : resolve(result as Result)));
  });
}

/** Where `span`, which is the spot or one of its findings, lies in the document. */
function placeOf(spot: Spot, span: Span = spot): { version: number; range: Range } {
  const { version, words, findings, wordRanges, findingRanges } = spot.passage as Placed;
  const range =
    wordRanges[words.findIndex(([start, end]) => start === span.start && end === span.end)] ??
    findingRanges[findings.findIndex(({ start, end }) => start === span.start && end === span.end)];
  if (!range) throw new Error("This word is no longer in the document.");
  return { version, range };
}

function createPage(): Page {
  return new Page({
    whole: false,
    async passages(start, count) {
      const { version, total, passages } = await ask<Preview>({ call: "passages", start, count });
      const placed = passages.map(({ view, words, findings }): Placed => ({
        ...view,
        version,
        wordRanges: words,
        findingRanges: findings,
      }));
      return { version, total, passages: placed };
    },
    readings: async (spot) =>
      (await ask<{ readings: Reading[] } | null>({ call: "readings", ...placeOf(spot) }))?.readings ?? [],
    translate: (spot) => ask<Translation | null>({ call: "translate", ...placeOf(spot) }),
    replace: (spot, span, text) => ask({ call: "replace", ...placeOf(spot, span), text }),
    ignore: (spot, finding) => ask({ call: "ignore", ...placeOf(spot, finding), code: finding.code }),
    addWord: (word) => ask({ call: "addWord", word }),
    selected: (spot) => void ask({ call: "reveal", ...placeOf(spot) }),
  });
}

addEventListener("message", ({ data }: MessageEvent<Told>) => {
  switch (data.told) {
    case "answer":
      waiting.get(data.id)?.(data);
      waiting.delete(data.id);
      break;
    case "document":
      if (data.uri !== uri) void page?.clear();
      uri = data.uri;
      page ??= createPage();
      page.title.textContent = data.name;
      break;
    case "changed":
      page?.sheet.refresh();
      break;
    case "cursor":
      void page?.follow(data.index, data.offset);
  }
});
void ask({ call: "ready" });
