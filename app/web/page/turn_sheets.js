// The sheets behind Advice, Other, Why and Type.

import { button, capital, el, field, fill, stepper } from "./dom.js";
import { asRoll } from "./pad.js";
import { openSheet, sheetForm, tryInSheet } from "./sheet.js";

/** The move, its reason in a sentence, and folded away, the figures. `more` adds to it once the advice has come. */
export function reasonBlock(asked, more = () => null) {
  const block = el("div.column.reason", {}, el("p.working", {}, "Weighing the moves."));
  const figures = ({ why }) =>
    el(
      "dl",
      {},
      why.map(([label, text]) => [label && el("dt", {}, label), el("dd", {}, text)]),
    );
  const drawn = (tip) => [
    el("p.line", {}, tip.aloud),
    el("p.sentence", {}, tip.because),
    more(tip),
    el("p.note", {}, tip.basis, tip.depends && ` ${tip.depends}`),
    el("details", {}, el("summary", {}, "The figures"), figures(tip)),
  ];
  const failed = (words) => fill(block, el("p.doubt", {}, capital(words)));
  asked.then(
    (tip) => (tip ? fill(block, drawn(tip)) : failed("The fight has moved on.")),
    ({ message }) => failed(message),
  );
  return block;
}

export function adviceSheet(fight) {
  const doIt = ({ aloud, moves, number }) => {
    const enter = () => tryInSheet(() => fight.fromSheet("move", aloud, [{ act: "move", moves }], number));
    return button("Do it", enter, { class: "main", "data-key": "do" });
  };
  openSheet("Advice", reasonBlock(fight.why(), doIt));
}

export function otherSheet(fight) {
  const { view } = fight;
  const enter = (words, act) => fight.fromSheet("move", words, [act], view.number);
  const skips = view.rolls.length > 0 && [
    el("h3", {}, "Or nobody acts before the next dice"),
    el(
      "div.pair",
      {},
      button("Roll them for me", () => tryInSheet(() => enter("Roll for me", { act: "dice" }))),
      button("Type them", () => typedDice(fight)),
    ),
  ];
  const turns = everyTurn(view, (moves, words) => enter(words, { act: "move", moves }));
  openSheet("Other moves", [el("p", {}, view.standing ?? view.prompt), turns, skips]);
}

/** Every legal move with what it does, or a box for each kind of point. `play` is given the moves, and words for them. */
export function everyTurn(view, play) {
  if (view.by_points) return pointsForm(view, play);
  const key = ({ move, words, help }) =>
    button([words, " ", el("span.note", {}, help)], () => tryInSheet(() => play([move], words)));
  return el("div.moves.explained", {}, view.choices.map(key));
}

/** HP come first, since they may buy the excess. */
function pointKinds({ standing, side, fighters, choices }) {
  const pays = choices
    .filter(({ verb }) => verb === "pay")
    .map(({ move, by }) => ({ move, by, words: `HP paid by ${fighters[by].name}` }));
  const rolled = standing ? fighters.filter(({ score }) => score !== null) : [];
  const lowers = (own) =>
    rolled
      .filter((rival) => rival.side !== side)
      .map((rival) => ({
        ...{ move: `lower ${own.who} ${rival.who}`, by: own.who, at: rival.who },
        words: own.who ? `Excess spent by ${own.name}` : `Excess spent on ${rival.name}`,
      }));
  return [...pays, ...rolled.filter((own) => own.side === side).flatMap(lowers)];
}

function pointsForm(view, play) {
  const [kinds, after] = [pointKinds(view), el("p.doubt", { role: "status" })];
  const points = () =>
    kinds.flatMap((kind, index) =>
      Array(Math.min(1000, Math.max(0, Math.floor(form.elements[`point-${index}`].value)))).fill(kind),
    );
  function showScores() {
    const scores = view.fighters.map(({ score }) => score);
    for (const { by, at } of points())
      for (const who of at === undefined ? [by] : [by, at]) scores[who] += at === undefined ? 1 : -1;
    const rolled = view.fighters.filter(({ score }) => view.standing && score !== null);
    after.textContent = rolled.map(({ who, name }) => `${name} ${scores[who]}`).join(" · ");
  }
  function send() {
    const turn = points().length ? points() : [view.choices[0]];
    const words = [...new Set(turn)].map((kind) =>
      points().length ? `${kind.words}: ${turn.filter((each) => each === kind).length}` : kind.words,
    );
    return play(
      turn.map(({ move }) => move),
      words.join("; "),
    );
  }
  const boxes = kinds.map(({ words }, index) => stepper(words, `point-${index}`, 0, 0));
  const form = sheetForm(send, boxes, after, el("button.main", {}, "Play this turn"));
  form.oninput = form.onclick = showScores;
  showScores();
  return form;
}

function readDice(text) {
  const words = text
    .replace(/=\s*/g, " =")
    .replaceAll("−", "-")
    .split(/[\s,;]+/)
    .filter(Boolean);
  if (!words.length) throw new Error("Type at least one die.");
  return words.map((word) => {
    if (!/^(=-?)?\d{1,4}$/.test(word)) throw new Error(`“${word}” is neither a die, as in 19, nor a total, as in =30.`);
    return word.startsWith("=") ? { total: Number(word.slice(1)) } : Number(word);
  });
}

/** `enter` is given the dice, and the text that they were read from. */
export function diceSheet(rolls, enter, begun = "") {
  const input = el("input", { name: "dice", value: begun, autofocus: true, autocomplete: "off", enterkeyhint: "done" });
  const listed = rolls.map((roll) =>
    el("li", {}, el("b", {}, capital(roll.title)), !roll.keys[0].words && `, ${roll.sum}`),
  );
  openSheet(
    "Type the dice",
    sheetForm(
      ({ dice }) => enter(readDice(dice.value), dice.value),
      el("ul", {}, listed),
      field("Dice in this order, as in 19 19 18 5. A total is =30", input),
      el("button.main", {}, "Enter"),
    ),
  );
  input.setSelectionRange(begun.length, begun.length);
}

export function typedDice(fight, begun = "") {
  if (fight.nextThrow)
    return diceSheet([asRoll(fight.nextThrow)], (sums) => sums.forEach((sum) => fight.throw(sum)), begun);
  const seen = fight.busy ? undefined : fight.view.number;
  diceSheet(fight.rolls, (dice, text) => fight.fromSheet("move", `Dice ${text}`, [{ act: "dice", dice }], seen), begun);
}
