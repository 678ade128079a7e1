// What has happened. A die or a turn can be tapped: to see why it was played, or to correct it.

import { button, byId, el } from "./dom.js";
import { dicePad, rollText } from "./pad.js";
import { fillSheet, openSheet, sheetProblem, tryInSheet } from "./sheet.js";
import { diceSheet, everyTurn, reasonBlock } from "./turn_sheets.js";

/** Each line once, and then what the last entry did if that was an undo, a mend or a new name. */
export function storyItems(fight, but = () => false) {
  const { lines, notice } = fight.view;
  const item = (latest) => (line) => el(latest ? "li.latest" : "li", {}, storyLine(fight, line));
  const told = lines.map((entry, place) =>
    entry.filter((line) => !but(line)).map(item(!notice && place === lines.length - 1)),
  );
  return [told, notice && el("li.latest", {}, el("span", {}, notice))];
}

function storyLine(fight, { text, at, kind, rolled }) {
  if (at === null) return el("span", {}, text);
  const onclick = () => (kind === "die" ? dieSheet : turnSheet)(fight, at);
  return el(
    `button.${kind}`,
    { onclick, "data-key": `line-${at}` },
    rolled && [el("span.rolled", {}, "Rolled for you:"), " "],
    text,
  );
}

export function storySheet(fight) {
  openSheet("The story", [
    fight.view.notes.map((note) => el("p.note", {}, note)),
    el("ol.story", {}, storyItems(fight)),
    el("p.doubt", {}, "Tap a die or a move to correct it, or to see why it was played."),
  ]);
  byId("sheet-body").lastChild.scrollIntoView();
}

const AFTERWARDS = "What came after is played again, and whatever no longer fits is listed. Undo takes this back.";

/** A sheet to correct a line. `keys` is given the fight as it stood before it, and a function that sends the mend. */
async function mendSheet(fight, title, { at, text }, keys) {
  const { number } = fight.view;
  const mend = (what) => fight.fromSheet("mend", `Correct “${text}”`, [{ act: "mend", at, ...what }], number);
  const wanted = openSheet(title, el("p", {}, text));
  try {
    const then = await fight.before(at);
    if (wanted()) fillSheet(el("p", {}, `Instead of “${text}”`), keys(then, mend), el("p.note", {}, AFTERWARDS));
  } catch (error) {
    if (wanted()) sheetProblem(error.message);
  }
}

const lineAt = ({ view }, at) => view.lines.flat().findLast((line) => line.at !== null && line.at <= at);

function dieSheet(fight, at) {
  mendSheet(fight, "Correct this die", lineAt(fight, at), ({ rolls: [roll] }, mend) => {
    const onDie = (die) => tryInSheet(() => mend({ dice: [die] }));
    const onType = () => diceSheet([roll], (dice) => mend({ dice }));
    return [el("p.note", {}, rollText(roll)), el("div.pad", {}, dicePad(roll, onDie, onType))];
  });
}

export function turnSheet(fight, at) {
  const line = lineAt(fight, at);
  const instead = line.kind === "ai" ? "Play another move in its place" : "Correct this move";
  const keys = (then, mend) => [
    el("p.note", {}, then.standing ?? then.prompt),
    everyTurn(then, (moves) => mend({ moves })),
  ];
  openSheet("Why", [reasonBlock(fight.why(at)), button(instead, () => mendSheet(fight, instead, line, keys))]);
}
