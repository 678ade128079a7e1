// Who the AI runs, how well, and whose dice: the same fields before a fight and during one.

import { el, field, options } from "./dom.js";

const SIDES = [
  ["grapplers", "The grapplers"],
  ["target", "The target"],
  ["none", "Nobody: it only advises"],
  ["both", "Both sides"],
];
const DICE = [
  ["typed", "Real dice"],
  ["rolled", "Rolled for me"],
];

export function settingsFields(strengths, { ai = "grapplers", dice = "typed", strength = "exact" }) {
  const names = new Set([...strengths, strength]);
  const select = (name, pairs, chosen) => el("select", { name }, options(pairs, chosen));
  return [
    field("The AI runs", select("ai", SIDES, ai)),
    field("Dice", select("dice", DICE, dice)),
    field(
      "Strength",
      select(
        "strength",
        [...names].map((name) => [name, name]),
        strength,
      ),
    ),
  ];
}

export const readSettings = ({ ai, dice, strength }) => ({ ai: ai.value, dice: dice.value, strength: strength.value });
