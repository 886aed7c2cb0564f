/** @import { Code } from "./types.js" */

const inArabic = navigator.language.startsWith("ar");

/**
 * A label in the reader's language.
 * @param {string} english
 * @param {string} arabic
 */
export function say(english, arabic) {
  return inArabic ? arabic : english;
}

/** @type {Map<Code, string>} The gravest first. */
export const KINDS = new Map([
  ["suspect-mark", say("Suspect mark", "حركة مريبة")],
  ["malformed-marks", say("Malformed marks", "حركات معيبة")],
  ["missing-marks", say("Missing marks", "ضبط ناقص")],
  ["inconsistent", say("Inconsistent", "ضبط غير موحَّد")],
  ["low-confidence", say("Unsure", "قراءة غير مؤكَّدة")],
]);
