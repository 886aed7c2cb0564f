// The first five types mirror ../view.rs. Offsets count UTF-16 units from the start of their passage.

export interface Slice {
  version: number;
  total: number;
  passages: Passage[];
}

export interface Passage {
  text: string;
  words: [start: number, end: number, reading: string | null, percent: number][];
  findings: Finding[];
  /** The name of the file that begins here, in a report of several. */
  title?: string;
}

export interface Finding extends Span {
  code: Code;
  message: string;
  suggestions: string[];
}

export interface Reading {
  text: string;
  probability?: number;
  gloss: string | null;
}

export interface Translation {
  text: string;
  unsure: boolean;
}

export type Code = "suspect-mark" | "malformed-marks" | "missing-marks" | "inconsistent" | "low-confidence";

export interface Span {
  start: number;
  end: number;
}

/** Something on the page that can be selected: a word, or a finding outside any word. */
export interface Spot extends Span {
  /** The passage's index in the document. */
  index: number;
  passage: Passage;
  word?: { reading: string; percent: number };
  findings: Finding[];
  element: HTMLElement;
}

/** Where the page gets its text and sends its changes. What a host lacks, the page does not offer. */
export interface Host {
  /** Whether to load every passage, and not just those in view. */
  whole: boolean;
  passages(start: number, count: number): Promise<Slice>;
  readings(spot: Spot): Promise<Reading[]>;
  translate(spot: Spot): Promise<Translation | null>;
  /** `span` is the spot itself or one of its findings. */
  replace?(spot: Spot, span: Span, text: string): Promise<unknown>;
  ignore?(spot: Spot, finding: Finding): Promise<unknown>;
  addWord?(word: string): Promise<unknown>;
  /** Hears what the reader selects. */
  selected?(spot: Spot): void;
}

/** Something that a button or a key does. `keys` are `KeyboardEvent.code`s, so they work on an Arabic layout too. */
export interface Action {
  label: string;
  keys?: string[];
  run(): unknown;
}
