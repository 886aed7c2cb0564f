// The server's own messages, as docs/server.md gives them, and those between the extension and its preview.
import type { Range } from "vscode-languageclient";
import type { Passage } from "../../server/src/proof/page/types.js";

export interface Status {
  device: string | null;
  error: string | null;
  document?: { uri: string; version: number; findings: number; analysing: boolean } | null;
}

export interface Preview {
  version: number;
  start: number;
  total: number;
  passages: { view: Passage; words: Range[]; findings: Range[] }[];
}

/** What the preview asks of the extension, about the document on show. */
export type Call =
  | { call: "ready" }
  | { call: "passages"; start: number; count: number }
  | { call: "readings" | "translate" | "reveal"; range: Range }
  | { call: "replace"; version: number; range: Range; text: string }
  | { call: "ignore"; version: number; range: Range; code: string }
  | { call: "addWord"; word: string };

export type Asked = Call & { id: number; uri: string };

export type Told =
  | { told: "answer"; id: number; result?: unknown; error?: string }
  | { told: "document"; uri: string; name: string }
  | { told: "changed" }
  | { told: "cursor"; index: number; offset: number };
