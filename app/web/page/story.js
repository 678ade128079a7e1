// What has happened, newest first. A die or a turn can be tapped: to see why it was played, or to correct it.

import { button, el, fill } from "./dom.js";
import { dicePad, movePad, pointPad, rollText } from "./pad.js";
import { fillSheet, openSheet, sheetProblem, tryInSheet } from "./sheet.js";
import { diceSheet, reasonList } from "./turn_sheets.js";

/** An item for each entry. What the last one did comes first, even if it was an undo or a mend. */
export function storyItems(fight) {
  const { lines, said, number } = fight.view;
  const item = (kind, entry) => el(kind, {}, entry.map((each) => [storyLine(fight, each, number), " "]));
  const entries = lines.filter((entry) => entry.length).reverse();
  const isLast = entries[0]?.map(({ text }) => text).join(" ") === said.slice(0, entries[0]?.length).join(" ");
  const more = said.slice(isLast ? entries[0].length : 0).map((text) => ({ text, at: null }));
  const latest = [...(isLast ? entries.shift() : []), ...more];
  return [latest.length > 0 && item("li.latest", latest), entries.map((entry) => item("li", entry))];
}

function storyLine(fight, line, number) {
  const { text, at, kind } = line;
  if (at === null) return el("span", {}, text);
  const onclick = () => (kind === "die" ? dieSheet : turnSheet)(fight, line, number);
  return el(`button.${kind}`, { onclick, "data-key": `line-${at}` }, text);
}

export function storySheet(fight) {
  openSheet("The story", [
    el("p.note", {}, "Newest first. Tap a die or a move to correct it, or to see why it was played."),
    el("ol.story", {}, storyItems(fight)),
    fight.view.notes.map((note) => el("p.note", {}, note)),
  ]);
}

const mender =
  (fight, { at, text }, number) =>
  (what) =>
    fight.fromSheet("mend", `Correct “${text}”`, [{ act: "mend", at, ...what }], number);

const AFTERWARDS = "What came after is played again, and whatever no longer fits is listed. Undo takes this back.";

/** `draw` is given the fight as it stood before the line. */
async function withThen(fight, { at }, wanted, draw) {
  try {
    const then = await fight.before(at);
    if (wanted()) draw(then);
  } catch (error) {
    if (wanted()) sheetProblem(error.message);
  }
}

function dieSheet(fight, line, number) {
  const mend = mender(fight, line, number);
  const wanted = openSheet("Correct this die", el("p", {}, line.text));
  withThen(fight, line, wanted, ({ rolls: [roll] }) => {
    const onDie = (die) => tryInSheet(() => mend({ dice: [die] }));
    const onType = () => diceSheet([roll], (dice) => mend({ dice }));
    const keys = dicePad(`Tap what it should be. ${rollText(roll)}`, roll, onDie, onType);
    fillSheet(el("p", {}, line.text), el("div.pad", {}, keys), el("p.note", {}, AFTERWARDS));
  });
}

function turnSheet(fight, line, number) {
  const why = el("div", {}, el("p.working", {}, "Weighing the other moves."));
  const instead = line.kind === "ai" ? "Play another move in its place" : "Correct this move";
  const replace = button(instead, () => replaceSheet(fight, line, number, instead), { class: "main" });
  const wanted = openSheet("Why", [el("p.line", {}, line.text), replace, why]);
  fight.why(line.at).then(
    (tip) => wanted() && fill(why, reasonList(tip.why)),
    (error) => wanted() && fill(why, el("p.doubt", {}, error.message)),
  );
}

function replaceSheet(fight, line, number, title) {
  const mend = (moves) => tryInSheet(() => mender(fight, line, number)({ moves }));
  const wanted = openSheet(title, el("p", {}, line.text));
  withThen(fight, line, wanted, (then) => {
    const top = [el("p", {}, `Instead of: ${line.text}`), el("p.note", {}, then.standing ?? then.prompt)];
    const keys = then.by_points ? pointKeys(then, mend) : movePad("Tap what happens", then.choices, ({ move }) => mend([move]));
    fillSheet(top, then.by_points ? keys : el("div.pad.whole", {}, keys), el("p.note", {}, AFTERWARDS));
  });
}

/** The points are gathered here, and sent as one turn. */
function pointKeys(then, mend) {
  const [points, [nothing]] = [[], then.choices];
  const listed = el("p.notice", { role: "status" });
  function draw() {
    const counts = new Map();
    for (const { words } of points) counts.set(words, (counts.get(words) ?? 0) + 1);
    const words = [...counts].map(([each, count]) => (count > 1 ? `${each} × ${count}` : each)).join("; ");
    const clear = button("Clear", () => draw((points.length = 0)), { disabled: !points.length });
    fill(listed, el("span", {}, words || nothing.words), clear);
  }
  const done = () => mend((points.length ? points : [nothing]).map(({ move }) => move));
  const last = button("Play this turn", done, { class: "main" });
  draw();
  const keys = pointPad("Tap what is spent, a point a tap", then, (point) => draw(points.push(point)), last, true);
  return [listed, el("div.pad", {}, keys)];
}
