// Tokens as readable text, in any script.

import { el } from "./dom.js";

const JOINS_LEFT = /^(?:[.,;:!?%)\]}…”»،؛؟।॥]+|['’](?:s|re|ve|ll|d|m)|n['’]t|'')$/i;
const JOINS_RIGHT = /^(?:[(\[{“«¿¡$£]|``)$/;
const UNSPACED = /^[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}\u3000-\u303f\uff00-\uff65]/u;
const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u{1e800}-\u{1efff}]/u;
const NUMBERS = new Intl.NumberFormat("en");

/** What a typist would put before each token: a space or nothing. */
export function gapsBefore(words) {
  let quoted = false;
  let glued = true;
  return words.map((word, i) => {
    const [before, after] = [words[i - 1] ?? "", words[i + 1] ?? "."];
    const hyphen = word === "-" && /\p{L}$/u.test(before) && /^\p{L}/u.test(after);
    const closes = word === '"' && (quoted || JOINS_LEFT.test(after));
    if (word === '"') quoted = !closes;
    const unspaced = UNSPACED.test(before) && UNSPACED.test(word);
    const gap = glued || hyphen || closes || unspaced || JOINS_LEFT.test(word) ? "" : " ";
    glued = hyphen || (word === '"' && !closes) || JOINS_RIGHT.test(word);
    return gap;
  });
}

/** A token of nothing but white space as a sign, and any other as it is. */
export function visibly(token) {
  return token.trim() ? token : /[\n\r]/.test(token) ? "↵" : "␣";
}

/** Tokens that were joined by spaces, as they would be typed. End spaces and line breaks show. */
export function typeset(text) {
  const words = text.replace(/^\s+|\s+$|[\n\r]+/g, visibly).split(" ");
  return gapsBefore(words).map((gap, i) => gap + words[i]).join("");
}

/** By majority: a Hebrew sentence may well begin with a Latin name. */
export function directionOf(words) {
  const lettered = words.filter((word) => /\p{L}/u.test(word));
  const rightToLeft = lettered.filter((word) => RIGHT_TO_LEFT.test(word));
  return 2 * rightToLeft.length > lettered.length ? "rtl" : "ltr";
}

/** Roughly, in Latin letters: an East Asian character is as wide as two. */
export function widthOf(text) {
  return text.length + (text.match(/[\u2e80-\uffef]/g)?.length ?? 0);
}

export function figure(number) {
  return NUMBERS.format(number);
}

export function counted(number, singular, plural = `${singular}s`) {
  return `${figure(number)} ${number === 1 ? singular : plural}`;
}

/** A sentence of ours that quotes the corpus. Each quotation keeps its own direction, and may
 * hold quotation marks as words of their own. */
export function quoting(sentence) {
  return sentence
    .split(/“(.*?[^ ])”/s)
    .map((part, i) => (i % 2 ? el("q", {}, el("bdi", {}, typeset(part))) : part));
}
