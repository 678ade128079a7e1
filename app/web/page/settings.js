// Who the AI runs, how it plays, and whose dice: the same fields before a fight and during one.

import { el, field, options } from "./dom.js";

const SIDES = [
  ["grapplers", "The grapplers"],
  ["target", "The one who is grabbed, and any allies"],
  ["none", "Nobody: it only advises"],
  ["both", "Both sides"],
];
const DICE = [
  ["typed", "Real dice"],
  ["rolled", "Rolled for me"],
];

/** `agents` are those on offer. With no `strength` chosen, the server takes the one that suits who the AI runs. */
export function settingsFields(agents, { ai = "grapplers", dice = "typed", strength = "" }) {
  const usual = { name: "", words: "The usual way", help: "It reads the players. Against itself, it plays its best." };
  const known = [usual, ...agents];
  const offered = known.some(({ name }) => name === strength) ? known : [...known, { name: strength, words: strength }];
  const select = (name, pairs, chosen) => el("select", { name }, options(pairs, chosen));
  const pairs = offered.map(({ name, words }) => [name, words]);
  const plays = select("strength", pairs, strength);
  const help = el("span.help");
  plays.onchange = () => (help.textContent = offered[plays.selectedIndex].help ?? "");
  plays.onchange();
  return [
    field("The AI runs", select("ai", SIDES, ai)),
    el("label", {}, "How the AI plays", plays, help),
    field("Dice", select("dice", DICE, dice)),
  ];
}

export const readSettings = ({ ai, dice, strength }) => ({
  ai: ai.value,
  dice: dice.value,
  ...(strength.value && { strength: strength.value }),
});
