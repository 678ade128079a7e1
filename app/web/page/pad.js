// The keys for a die or a turn. The deck shows them for now, and a mend for back then.

import { button, capital, el } from "./dom.js";

const D20 = 20;
const MOST_KEYS = 42;

export function rollText({ sum, needs, keys }) {
  return keys[0].words
    ? ""
    : [sum, needs.length > 0 && `${needs.at(-1)[0]} for ${needs.at(-1)[1]}`].filter(Boolean).join(" · ");
}

/** A d20 on a table, such as that of critical effects. */
const onTable = ({ who, sides, keys }) => who !== null && sides === D20 && keys[0].words;
/** Many outcomes that differ by a number, such as a new total. */
const counted = ({ keys }) => keys.length > 6 && keys.every(({ die, words }) => words?.includes(die));

/** Whether a typed die would be mistaken for the number of an outcome. */
export const asksOutcome = (roll) => Boolean(roll?.keys[0].words) && roll.who === null && !counted(roll);

const numbers = (keys) =>
  el(keys.length > D20 ? "div.dice.lots" : keys.length > 12 ? "div.dice" : "div.dice.few", {}, keys);
const moves = (keys) => el(keys.length > 3 ? "div.moves.many" : "div.moves", {}, keys);

/** `onDie` is given the die, and any words for it. `onType` is for a roll with too many keys. */
export function dicePad(roll, onDie, onType) {
  const enter = ({ die, words }) => ({ "data-key": `die-${die}`, onclick: () => onDie(die, words) });
  const face = (key) => el("button", { ...enter(key), title: key.words, disabled: !key.words }, key.die);
  if (onTable(roll)) {
    // The numbers that are rolled again can't be tapped.
    const dice = Array.from({ length: roll.sides }, (_, index) => index + 1);
    return numbers(dice.map((die) => face(roll.keys.find((key) => key.die === die) ?? { die })));
  }
  if (roll.keys.length > MOST_KEYS) return moves([button(`Type the roll: ${roll.sum}`, onType)]);
  if (counted(roll)) return numbers(roll.keys.map(face));
  if (roll.keys[0].words) return moves(roll.keys.map((key) => el("button", enter(key), capital(key.words))));
  return numbers(roll.keys.map((key) => dieKey(roll, key, enter(key))));
}

function dieKey(roll, { die, total, meets }, attributes) {
  const kind = !meets ? "button" : meets === roll.needs.length ? "button.best" : "button.some";
  const title = meets ? `total ${total}, ${roll.needs[meets - 1][1]}` : `total ${total}`;
  return el(kind, { ...attributes, title }, die);
}

/** One of the real throws behind an outcome, as a roll that `dicePad` can show. */
export function asRoll({ title, dice, least, most, hits_on }) {
  const key = (_, index) => ({
    die: least + index,
    total: least + index,
    meets: Number(hits_on !== null && least + index >= hits_on),
  });
  const needs = hits_on === null ? [] : [[hits_on, "a hit"]];
  return { title, sum: dice, needs, who: null, keys: Array.from({ length: most - least + 1 }, key) };
}

export function offerKey(offer, onOffer, help) {
  const { moves, label, words, gains } = offer;
  const attributes = { "data-key": moves.join(), "aria-label": words, onclick: () => onOffer(offer) };
  const note = offer.kind === "hp" ? gains : gains ? "takes the lead" : help;
  return el(
    gains === "lead" ? "button.best" : gains ? "button.some" : "button",
    attributes,
    label,
    note && [" ", el("span.note", {}, note)],
  );
}

/** Every whole turn on offer. Not acting is always last, so the thumb learns its place. */
export function turnPad({ offers: [nothing, ...acts], choices, fighters }, onOffer) {
  const explained = choices.some(({ verb }) => verb === "effect");
  const key = (offer) =>
    offerKey(offer, onOffer, explained && choices.find(({ move }) => move === offer.moves[0]).help);
  const [amounts, others] = [true, false].map((hp) => acts.filter(({ kind }) => (kind === "hp") === hp));
  if (!amounts.length)
    return explained ? el("div.moves.explained", {}, [...acts, nothing].map(key)) : moves([...acts, nothing].map(key));
  const payer = fighters[choices.find(({ move }) => move === amounts[0].moves[0]).by];
  const paying = [el("p.note", {}, `HP that ${payer.name} pays`), el("div.amounts", {}, amounts.map(key))];
  return el("div.moves.bid", {}, others.map(key), paying, key(nothing));
}
