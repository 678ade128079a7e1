// The keys for a die, for a move, or for the points of a turn. The deck shows them for now, and a mend for back then.

import { button, capital, el } from "./dom.js";

const MOST_KEYS = 20;
const MOST_ROWS = 4;

export const pad = (label, kind, keys) => [el("p.note", {}, label), el(`div.${kind}`, {}, keys)];

export function rollText({ sum, needs, keys }) {
  return keys[0].words ? "" : [sum, ...needs.map(([total, what]) => `${total} for ${what}`)].join(" · ");
}

/** A d20 on a table, such as that of critical effects. */
const onTable = ({ who, sides, keys }) => who !== null && sides === MOST_KEYS && keys[0].words;
/** Many outcomes that differ by a number, such as a new total. */
const counted = ({ keys }) => keys.length > 6 && keys.every(({ die, words }) => words?.includes(die));

/** Whether a typed die would be mistaken for the number of an outcome. */
export const asksOutcome = (roll) => Boolean(roll?.keys[0].words) && roll.who === null && !counted(roll);

/** What the keys for this roll stand for. */
export const diceLabel = (roll) =>
  counted(roll) ? "Tap the number" : roll.keys[0].words && !onTable(roll) ? "Tap how it came out" : "Tap what the dice show";

/** `onDie` is given the die, and any words for it. `onType` is for a roll with too many keys. */
export function dicePad(label, roll, onDie, onType) {
  const enter = ({ die, words }) => ({ "data-key": `die-${die}`, onclick: () => onDie(die, words) });
  const numbers = (keys) => pad(label, keys.length > 12 ? "dice" : "dice.few", keys);
  const face = (key) => el("button", { ...enter(key), title: key.words, disabled: !key.words }, key.die);
  if (onTable(roll)) {
    // The numbers that are rolled again can't be tapped.
    const dice = Array.from({ length: roll.sides }, (_, index) => index + 1);
    return numbers(dice.map((die) => face(roll.keys.find((key) => key.die === die) ?? { die })));
  }
  if (counted(roll)) return numbers(roll.keys.map(face));
  if (roll.keys[0].words) {
    const keys = roll.keys.map((key) => el("button", enter(key), capital(key.words)));
    const hint = keys.length > MOST_ROWS + 1 ? `${label}: scroll for more` : label;
    return pad(hint, keys.length > MOST_ROWS ? "moves.many" : "moves", keys);
  }
  if (roll.keys.length > MOST_KEYS) return pad(label, "moves", button(`Type the roll: ${roll.sum}`, onType));
  return numbers(roll.keys.map((key) => dieKey(roll, key, enter(key))));
}

function dieKey(roll, { die, total, meets }, attributes) {
  const kind = !meets ? "button" : meets === roll.needs.length ? "button.best" : "button.some";
  const title = meets ? `total ${total}, ${roll.needs[meets - 1][1]}` : `total ${total}`;
  return el(kind, { ...attributes, title }, die);
}

/** An `explained` key also says what its move does. */
export function moveKey(choice, onMove, explained = false) {
  const help = explained && [" ", el("span.note", {}, choice.help)];
  return el("button.whole", { "data-key": choice.move, onclick: () => onMove(choice) }, choice.words, help);
}

export function movePad(label, choices, onMove) {
  const explained = choices.some(({ verb }) => verb === "effect");
  const scrolls = choices.length > (explained ? MOST_ROWS - 1 : 2 * MOST_ROWS);
  const kind = explained ? "moves.explained" : choices.length > MOST_ROWS ? "moves.many" : "moves";
  const keys = choices.map((choice) => moveKey(choice, onMove, explained));
  return pad(scrolls ? `${label}: scroll for more` : label, kind, keys);
}

/** In a contest, points that can't be spent now keep their places, or the next quick tap would land on another. */
function pointSlots({ standing, side, fighters, choices }) {
  if (!standing) return choices.slice(1);
  const rolled = fighters.filter(({ score }) => score !== null);
  const rivals = rolled.filter((fighter) => fighter.side !== side);
  const own = rolled.filter((fighter) => fighter.side === side);
  return own.flatMap(({ who: by }) => [{ by, at: null }, ...rivals.map(({ who }) => ({ by, at: who }))]);
}

/** A long name is cut in the middle, since it is often the last word that tells "Dockhand 1" from "Dockhand 2". */
export function shortenable(words) {
  const cut = Math.max(0, words.lastIndexOf(" "));
  return el("b.shortenable", {}, el("span", {}, words.slice(0, cut)), el("span", {}, words.slice(cut)));
}

/**
 * `last` is the key under the points. A point that isn't legal now can be tapped only if `hopeful`: points that
 * the server has not seen yet may make it legal.
 */
export function pointPad(label, view, onPoint, last, hopeful = false) {
  const { choices, fighters } = view;
  const key = ({ by, at }) => {
    const [name, rival] = [fighters[by].name, fighters[at]?.name];
    const [big, small] = !rival
      ? [name, "pays 1 HP"]
      : by
        ? [name, "spends 1 excess"]
        : [`Lower ${rival}`, "with 1 excess"];
    const able = hopeful || choices.some((choice) => choice.by === by && choice.at === at);
    const move = rival ? `lower ${by} ${at}` : `pay ${by}`;
    const onclick = () => able && onPoint({ move, words: `${big} ${small}` });
    const attributes = { "data-key": move, "aria-disabled": !able && "true", onclick };
    return el("button.repeats", attributes, shortenable(big), " ", el("span.note", {}, small));
  };
  return pad(label, "moves.points", [el("div", {}, pointSlots(view).map(key)), last]);
}
