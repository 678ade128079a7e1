// What has happened. A die or a turn can be tapped: to see why it was played, or to correct it.

import { button, byId, el, fill } from "./dom.js";
import { dicePad, movePad, pointPad, rollText } from "./pad.js";
import { fillSheet, openSheet, sheetProblem, tryInSheet } from "./sheet.js";
import { diceSheet, reasonList } from "./turn_sheets.js";

/** The story, ending with what the last entry did, even if that was an undo or a mend. */
export function storyItems(fight) {
  const { lines, said, left_out, number } = fight.view;
  const told = lines.flat();
  const news = said.filter((text) => !left_out.some((line) => text.endsWith(line))); // those have a box of their own
  // What is said is often the story's last lines, and then they are shown once and can be tapped.
  const ends = (from, count) => told.slice(-count).every(({ text }, index) => text === news[from + index]);
  const overlap = (from) => {
    let count = Math.min(told.length, news.length - from);
    while (count && !ends(from, count)) count--;
    return count;
  };
  const from = overlap(0) ? 0 : Math.min(1, news.length);
  const count = overlap(from);
  const plain = (text) => ({ text, at: null });
  const earlier = told.slice(0, told.length - count);
  const latest = [...news.slice(0, from).map(plain), ...told.slice(earlier.length), ...news.slice(from + count).map(plain)];
  const item = (kind) => (line) => el(kind, {}, storyLine(fight, line, number));
  return [earlier.map(item("li")), latest.map(item("li.latest"))];
}

function storyLine(fight, line, number) {
  const { text, at, kind } = line;
  if (at === null) return el("span", {}, text);
  const onclick = () => (kind === "die" ? dieSheet : turnSheet)(fight, line, number);
  return el(`button.${kind}`, { onclick, "data-key": `line-${at}` }, text);
}

export function storySheet(fight) {
  openSheet("The story", [
    fight.view.notes.map((note) => el("p.note", {}, note)),
    el("ol.story", {}, storyItems(fight)),
    el("p.doubt", {}, "Tap a die or a move to correct it, or to see why it was played."),
  ]);
  byId("sheet-body").lastChild.scrollIntoView();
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
    const keys = dicePad(`Tap what it should be. ${rollText(roll)}`.trim(), roll, onDie, onType);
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
    const top = [el("p", {}, `Instead of “${line.text}”`), el("p.note", {}, then.standing ?? then.prompt)];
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
