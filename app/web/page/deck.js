// What is under the thumb: the large line, its four buttons, and a pad of dice, points or moves.

import { byId, capital, el, patch, RESULTS } from "./dom.js";
import { showDocument } from "./documents.js";
import { otherSheet, rollText, typedDice, whySheet } from "./turn_sheets.js";

const MOST_KEYS = 20;
const MOST_ROWS = 4;

/** `attempt` takes an entry's promise, and shows any refusal. */
export function showDeck(fight, attempt) {
  const { view, tip } = fight;
  byId("deck").className = view.side ?? "";
  patch(byId("call"), call(view, tip, fight.rolls[0]));
  patch(byId("actions"), actions(fight, attempt));
  patch(byId("pad"), padFor(fight, attempt));
}

function padFor(fight, attempt) {
  const { ending, by_points, step, rolls } = fight.view;
  if (ending) return pad("To play on, or another way: Undo", "moves", el("a.button", { href: "#" }, "New fight"));
  // HP seldom go on initiative, so there the dice stay up until the first is paid.
  if (by_points && (step !== "race" || fight.paying)) return pointPad(fight, attempt);
  return rolls.length ? dicePad(fight, fight.rolls[0], attempt) : movePad(fight, attempt);
}

function call(view, tip, roll) {
  if (view.ending) return [el("p.line", {}, RESULTS[view.ending.result]), el("p.prompt", {}, view.ending.reason)];
  if (!view.side) {
    if (!roll) return el("p.line.working", {}, "Saving");
    const asksWords = roll.keys[0].words;
    return [
      el("p.line", {}, `${roll.whose}: ${roll.name}`),
      el("p.prompt", {}, asksWords ? view.prompt : rollText(roll)),
    ];
  }
  return [
    el("p.prompt", {}, view.standing ?? view.prompt),
    tip ? el("p.line.advice", {}, tip.instruction) : el("p.line.working", {}, "Thinking"),
    tip?.outcome && tip.moves.length > 1 && el("p", {}, `Then ${tip.outcome}`),
    tip && el("p.note.basis", {}, tip.basis, tip.depends && ` ${tip.depends}`),
  ];
}

function actions(fight, attempt) {
  const { view, tip } = fight;
  // Not `disabled`, which would drop the keyboard's place each time that advice is awaited.
  const button = (kind, key, words, able, act) =>
    el(kind, { "data-key": key, "aria-disabled": !able && "true", onclick: () => able && act() }, words);
  const enter = (act) => () => attempt(fight.enter(act));
  const undo = button("button", "undo", "Undo", view.can_undo, enter({ act: "undo" }));
  const review = () => showDocument("review", { fight: fight.id });
  if (view.ending) return [button("button.main.most", "do", "Review the fight", true, review), undo];
  if (!view.side) {
    return [
      button("button.more", "roll", "Roll for me", true, enter({ act: "dice" })),
      button("button", "other", "Type", true, () => typedDice(fight)),
      undo,
    ];
  }
  return [
    button("button.main", "do", "Do it", tip, enter({ act: "move", moves: tip?.moves })),
    button("button", "other", "Other", true, () => otherSheet(fight)),
    button("button", "why", "Why", tip, () => whySheet(fight)),
    undo,
  ];
}

function pad(label, kind, keys) {
  byId("pad").setAttribute("aria-label", label);
  return [el("p.note", {}, label), el(`div.${kind}`, {}, keys)];
}

function dicePad(fight, roll, attempt) {
  if (!roll) return pad("", "dice", []);
  const label = fight.view.side ? `Or skip to the dice: ${roll.whose}, ${roll.name}` : "Tap what the dice show";
  if (roll.keys.length > MOST_KEYS) {
    return pad(label, "moves", el("button", { onclick: () => typedDice(fight) }, `Type the roll: ${roll.sum}`));
  }
  const enter = (die) => () => attempt(fight.die(roll, die));
  if (!roll.keys[0].words) {
    const keys = roll.keys.map((key) => dieKey(roll, key, enter(key.die)));
    return pad(label, keys.length > 12 ? "dice" : "dice.few", keys);
  }
  if (roll.sides === MOST_KEYS) return pad(label, "dice", tableKeys(roll, enter));
  const named = ({ die, words }) => el("button", { "data-key": `die-${die}`, onclick: enter(die) }, capital(words));
  return pad(label, "moves", roll.keys.map(named));
}

function dieKey(roll, { die, total, meets }, onclick) {
  const kind = !meets ? "button" : meets === roll.needs.length ? "button.best" : "button.some";
  const title = meets ? `total ${total}, ${roll.needs[meets - 1][1]}` : `total ${total}`;
  return el(kind, { "data-key": `die-${die}`, onclick, title }, die);
}

/** A roll on a table, where the numbers that are rolled again can't be tapped. */
function tableKeys(roll, enter) {
  return Array.from({ length: roll.sides }, (_, index) => {
    const die = index + 1;
    const title = roll.keys.find((key) => key.die === die)?.words;
    return el("button", { "data-key": `die-${die}`, onclick: enter(die), title, disabled: !title }, die);
  });
}

function moveKey(fight, { move, words }, attempt) {
  const onclick = () => attempt(fight.enter({ act: "move", moves: [move] }));
  return el("button.whole", { "data-key": move, onclick }, words);
}

function movePad(fight, attempt) {
  const { choices } = fight.view;
  const keys = choices.map((choice) => moveKey(fight, choice, attempt));
  return pad(
    `Or tap what happens${choices.length > 2 * MOST_ROWS ? ": scroll for more" : ""}`,
    choices.length > MOST_ROWS ? "moves.many" : "moves",
    keys,
  );
}

/** Points that can't be spent now keep their places, or the next quick tap would land on another. */
function pointSlots({ step, side, fighters, choices }) {
  const pay = (by) => ({ by, at: null });
  const grapplers = fighters.slice(1).filter(({ hp, score }) => (step === "bidding" ? score !== null : hp > 0));
  if (step === "bidding" && side === "target") return [pay(0), ...grapplers.map(({ who }) => ({ by: 0, at: who }))];
  if (step === "bidding") return grapplers.flatMap(({ who }) => [pay(who), { by: who, at: 0 }]);
  return step === "race" && side === "grapplers" ? grapplers.map(({ who }) => pay(who)) : choices.slice(1);
}

/** A long name is cut in the middle, since it is often the last word that tells "Dockhand 1" from "Dockhand 2". */
function shortenable(words) {
  const cut = Math.max(0, words.lastIndexOf(" "));
  return el("b.shortenable", {}, el("span", {}, words.slice(0, cut)), el("span", {}, words.slice(cut)));
}

function pointPad(fight, attempt) {
  const { choices, fighters, side } = fight.view;
  const key = ({ by, at }) => {
    const legal = choices.find((choice) => choice.by === by && choice.at === at);
    const [name, rival] = [fighters[by].name, fighters[at]?.name];
    const [big, small] = !rival
      ? [name, "pays 1 HP"]
      : by
        ? [name, "spends 1 excess"]
        : [`Lower ${rival}`, "with 1 excess"];
    const onclick = () => legal && attempt(fight.point(legal.move));
    const attributes = { "data-key": `point-${by}-${at ?? "hp"}`, "aria-disabled": !legal && "true", onclick };
    return el("button.repeats", attributes, shortenable(big), " ", el("span.note", {}, small));
  };
  const whose = side === "target" ? `${fighters[0].name} spends` : "the grapplers spend";
  const keys = [el("div", {}, pointSlots(fight.view).map(key)), moveKey(fight, choices[0], attempt)];
  return pad(`Or tap what ${whose}, a point a tap`, "moves.points", keys);
}
