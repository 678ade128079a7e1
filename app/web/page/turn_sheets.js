// The sheets behind Other, Why and Type.

import { button, capital, el, field } from "./dom.js";
import { moveKey } from "./pad.js";
import { closeSheet, fillSheet, openSheet, sheetForm, sheetProblem, tryInSheet } from "./sheet.js";

export function otherSheet(fight) {
  const { choices, by_points, prompt, rolls, number } = fight.view;
  // Behind points that are on their way, the turn is the same though the entry's number is not.
  const seen = fight.busy ? undefined : number;
  const enter = (words, act) => tryInSheet(() => fight.fromSheet("move", words, [act], seen));
  function onMove(choice) {
    if (!by_points || choice === choices[0]) return enter(choice.words, { act: "move", moves: [choice.move] });
    fight.point(choice);
    closeSheet();
  }
  const skips = rolls.length > 0 && [
    el("h3", {}, "Or skip to the dice: nobody acts"),
    el(
      "div.moves",
      {},
      button("Roll the next dice for me", () => enter("Roll for me", { act: "dice" })),
      button("Type the next dice", () => typedDice(fight)),
    ),
  ];
  const keys = choices.map((choice) => moveKey(choice, onMove, true));
  openSheet("Other moves", [el("p", {}, prompt), el("div.moves.explained", {}, keys), skips]);
}

export const reasonList = (why) =>
  el(
    "dl",
    {},
    why.map(([label, text]) => [label && el("dt", {}, label), el("dd", {}, text)]),
  );

export async function whySheet(fight) {
  const wanted = openSheet("Why", [el("p.line", {}, fight.tip.line), el("p.working", {}, "Weighing the other moves.")]);
  try {
    const tip = await fight.why();
    if (!wanted()) return;
    if (!tip) throw new Error("The fight has moved on.");
    fillSheet(el("p.line", {}, tip.line), reasonList(tip.why));
  } catch (error) {
    if (wanted()) sheetProblem(error.message);
  }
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
  const listed = rolls.map((roll) => el("li", {}, el("b", {}, capital(roll.title)), !roll.keys[0].words && `, ${roll.sum}`));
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
  const seen = fight.busy ? undefined : fight.view.number;
  diceSheet(fight.rolls, (dice, text) => fight.fromSheet("move", `Dice ${text}`, [{ act: "dice", dice }], seen), begun);
}
