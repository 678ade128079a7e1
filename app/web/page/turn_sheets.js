// The sheets behind Other, Why and Type.

import { el, field } from "./dom.js";
import { fillSheet, openSheet, sheetForm, sheetProblem, tryInSheet } from "./sheet.js";

export function rollText({ sum, needs }) {
  return [sum, ...needs.map(([total, what]) => `${total} for ${what}`)].join(" · ");
}

export function otherSheet(fight) {
  const { choices, by_points, prompt, rolls, number } = fight.view;
  const button = (words, act) => el("button", { onclick: () => tryInSheet(act) }, words);
  const enter = (act) => () => fight.enterAfter(number, act);
  const choice = ({ move, words, verb }) =>
    button(words, by_points && verb !== "pass" ? () => fight.point(move) : enter({ act: "move", moves: [move] }));
  const skips = rolls.length > 0 && [
    el("h3", {}, "Or skip to the dice: nobody acts"),
    el(
      "div.moves",
      {},
      button("Roll the next dice for me", enter({ act: "dice" })),
      el("button", { onclick: () => typedDice(fight) }, "Type the next dice"),
    ),
  ];
  openSheet("Other moves", [el("p", {}, prompt), el("div.moves", {}, choices.map(choice)), skips]);
}

export async function whySheet(fight) {
  const wanted = openSheet("Why", [el("p.line", {}, fight.tip.line), el("p.working", {}, "Weighing the other moves.")]);
  try {
    const tip = await fight.why();
    if (!wanted()) return;
    if (!tip) throw new Error("The fight has moved on.");
    const reasons = tip.why.map(([label, text]) => [label && el("dt", {}, label), el("dd", {}, text)]);
    fillSheet(el("p.line", {}, tip.line), el("dl", {}, reasons));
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

export function typedDice(fight, begun = "") {
  const { rolls, number } = fight.view;
  const input = el("input", { name: "dice", value: begun, autofocus: true, autocomplete: "off", enterkeyhint: "done" });
  openSheet(
    "Type the dice",
    sheetForm(
      ({ dice }) => fight.enterAfter(number, { act: "dice", dice: readDice(dice.value) }),
      el(
        "ul",
        {},
        rolls.map((roll) => el("li", {}, el("b", {}, roll.whose), `: ${roll.name}, ${roll.sum}`)),
      ),
      field("Dice in this order, as in 19 19 18 5. A total is =30", input),
      el("button.main", {}, "Enter"),
    ),
  );
  input.setSelectionRange(begun.length, begun.length);
}
