// What is under the thumb: the large line, its four buttons, and a pad of dice, points or moves.

import { byId, capital, el, fill, RESULTS } from "./dom.js";
import { showPaper } from "./papers.js";
import { otherSheet, rollText, typedDice, whySheet } from "./turn_sheets.js";

const MOST_KEYS = 20;

let drawnFor = null;
let shown = new Map();

/** `attempt` takes an entry's promise, and shows any refusal. */
export function showDeck(fight, attempt) {
  const { view, tip } = fight;
  const roll = view.ending ? null : fight.rolls[0];
  if (drawnFor !== fight) [drawnFor, shown] = [fight, new Map()];
  byId("deck").className = view.side ?? "";
  redraw("call", [view.number, tip, roll], () => call(view, tip, roll));
  redraw("actions", [view.number, tip], () => actions(fight, attempt));
  const points = view.by_points && (view.step !== "race" || fight.paying);
  const dice = !points && view.rolls.length > 0;
  redraw("pad", dice ? [roll, view.side] : [view.step, view.choices, view.ending, points && pointSlots(view)], () => {
    if (view.ending) return endPad();
    if (dice) return dicePad(fight, roll, attempt);
    return points ? pointPad(fight, attempt) : movePad(fight, attempt);
  });
}

/** Only when it differs: a button that is replaced while it is pressed loses the tap. */
function redraw(id, inputs, make) {
  const [node, text] = [byId(id), JSON.stringify(inputs)];
  if (shown.get(node) === text) return;
  shown.set(node, text);
  fill(node, make());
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
  if (view.ending)
    return [
      button("button.main.most", "do", "Review the fight", true, () => showPaper("review", { fight: fight.id })),
      undo,
    ];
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
  const key = ({ die, total, meets, words }) => {
    const need = meets > 0 && roll.needs[meets - 1][1];
    const onclick = () => attempt(fight.die(roll, die));
    const kind = !meets ? "button" : meets === roll.needs.length ? "button.best" : "button.some";
    const title = words ? null : [`total ${total}`, need].filter(Boolean).join(", ");
    if (words)
      return el(
        kind,
        { "data-key": `die-${die}`, onclick },
        roll.keys.length > 4 && el("b", {}, `${die} `),
        capital(words),
      );
    return el(kind, { "data-key": `die-${die}`, onclick, title }, die);
  };
  const kind = roll.keys[0].words ? "moves" : roll.keys.length > 12 ? "dice" : "dice.few";
  return pad(label, kind, roll.keys.map(key));
}

function moveKey(fight, { move, words }, attempt) {
  const onclick = () => attempt(fight.enter({ act: "move", moves: [move] }));
  return el("button.whole", { "data-key": move, onclick }, words);
}

function movePad(fight, attempt) {
  return pad(
    "Or tap what happens",
    "moves",
    fight.view.choices.map((choice) => moveKey(fight, choice, attempt)),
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
    return el("button.repeats", attributes, el("b", {}, big), " ", el("span.note", {}, small));
  };
  const whose = side === "target" ? `${fighters[0].name} spends` : "the grapplers spend";
  const keys = [el("div", {}, pointSlots(fight.view).map(key)), moveKey(fight, choices[0], attempt)];
  return pad(`Or tap what ${whose}, a point a tap`, "moves.points", keys);
}

function endPad() {
  return pad("", "moves", el("a.button", { href: "#" }, "New fight"));
}
