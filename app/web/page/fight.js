// The fight's screen: the fighters, the story so far, and the keyboard.

import { isLive, showDeck } from "./deck.js";
import { showDocument } from "./documents.js";
import { announce, button, byId, capital, el, fill, show } from "./dom.js";
import { fighterSheet, gmSheet, loadOffers } from "./overrules.js";
import { asksOutcome, shortenable } from "./pad.js";
import { runningFight } from "./running.js";
import { showScene } from "./scene.js";
import { sheetIsOpen } from "./sheet.js";
import { storyItems, storySheet } from "./story.js";
import { typedDice } from "./turn_sheets.js";

const SHORTCUTS = { o: "other", w: "why", u: "undo" };
const SHORT = matchMedia("(max-height: 42rem)");

let fight = null;
let drawn = null; // the view that the fighters and the story show

export async function showFight(id) {
  fight = runningFight(id);
  await Promise.all([fight.open(draw), loadOffers().catch(() => {})]);
  byId("round").focus();
}

export function leaveFight() {
  fight?.close();
  fight = drawn = null;
  byId("fight").hidden = true;
}

function draw() {
  if (!fight?.view) return;
  const { view, tip } = fight;
  byId("fight").hidden = false;
  Object.assign(byId("fight").dataset, { id: view.id, number: view.number });
  byId("deck").setAttribute("aria-busy", fight.busy);
  byId("fight-problem").textContent = capital(fight.problem);
  showDeck(fight);
  show(byId("queued"), fight.busy && [el("b", {}, "On its way: "), fight.queued.join(" · ")]);
  if (view !== drawn) drawTable(view);
  const rolling = (!view.side || fight.rolling) && fight.rolls[0]?.who;
  for (const [who, node] of [...byId("fighters").children].entries()) node.classList.toggle("rolling", who === rolling);
  revealMover(view, rolling);
  byId("told").scrollTop = byId("told").scrollHeight;
  if (!fight.busy && (tip || !view.side)) {
    announce([...view.said, view.prompt, tip && `Advice: ${tip.line}`].filter(Boolean).join(" "));
  }
}

function drawTable(view) {
  if (view.number !== drawn?.number) byId("pad").lastChild.scrollTop = 0;
  drawn = view;
  document.title = `${view.title || "Fight"} · Grapplewise`;
  byId("round").textContent = view.round ? `Round ${view.round}/${view.rounds}` : view.title;
  const documents = ["card", "report", "review"].filter((kind) => view.documents.includes(kind));
  const tool = (name, words, act, label) => button(words, act, { "data-key": name, "aria-label": label });
  fill(
    byId("tools"),
    tool("story", "Story", () => storySheet(fight)),
    documents.map((kind) => tool(kind, capital(kind), () => showDocument(kind, { fight: view.id }))),
    tool("gm", "GM", () => gmSheet(fight), "GM: overrules and settings"),
  );
  showScene(view);
  fill(byId("fighters"), view.fighters.map(row));
  // Two to a line: a mob on any screen, and a gang on a short one.
  byId("fighters").classList.toggle("packed", view.fighters.length + view.board.length > (SHORT.matches ? 2 : 6));
  show(byId("board"), view.board.join("\n"));
  const replay = view.can_replay && button("Put back", () => fight.move("Put back what fits", { act: "replay" }));
  const leftOut = el("span", {}, el("b", {}, "No longer fits: "), view.left_out.join(" "));
  show(byId("left-out"), view.left_out.length > 0 && [leftOut, replay]);
  const hint = !view.lines.length && el("li", {}, "Tap each die as it falls. Tap a line here later to correct it.");
  fill(byId("story"), storyItems(fight), hint);
}

function row({ who, name, side, hp, max_hp, jack, place, conditions, score, believed }) {
  const health = el("span");
  health.style.width = `${(100 * hp) / max_hp}%`;
  const notes = [place !== "free" && place, ...conditions, believed && `believed ${believed.join("–")} HP`];
  const critical = score !== null && score >= fight.view.critical;
  const button = el(
    "button",
    { "data-key": `fighter-${who}`, onclick: () => fighterSheet(fight, who) },
    el(
      "span.who",
      {},
      el("span.name", {}, shortenable(name)),
      " ",
      el("span.state", {}, jack && el("span.jack", {}, "Jack"), " ", el("span.note", {}, notes.filter(Boolean).join(", "))),
    ),
    el("span.hp", {}, el("b", {}, hp), `/${max_hp}`, el("span.unit", {}, " HP"), el("span.health", {}, health)),
    el(
      critical ? "b.score.critical" : "b.score",
      {},
      score !== null && [el("span.unseen", {}, critical ? "critical " : "score "), score],
    ),
  );
  return el(`li.${side}`, { "data-place": place }, button);
}

/** In a list too long for the screen, the row of whoever is to roll or decide. */
function revealMover({ side, choices, fighters }, rolling) {
  const chooser = choices.find(({ by }) => by !== null)?.by ?? fighters.find((fighter) => fighter.side === side)?.who;
  const list = byId("fighters");
  const node = list.children[Number.isInteger(rolling) ? rolling : chooser];
  list.classList.toggle("scrolls", list.scrollHeight > list.clientHeight + 4);
  if (!node) return;
  const bottom = node.offsetTop + node.offsetHeight - list.clientHeight;
  list.scrollTop = Math.min(node.offsetTop, Math.max(list.scrollTop, bottom));
}

function onKey(event) {
  if (!fight?.view || sheetIsOpen() || event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  const key = event.key.toLowerCase();
  const press = (name) => byId("actions").querySelector(`[data-key=${name}]`)?.click();
  if (key === "enter" && !event.target.closest("button, a")) press("do");
  else if (Object.hasOwn(SHORTCUTS, key)) press(SHORTCUTS[key]);
  else if (key === "r" && (fight.view.can_redo || fight.busy)) fight.redo();
  else if (key === "g") gmSheet(fight);
  else if (key === "s") storySheet(fight);
  else if (/^[\d=]$/.test(key) && fight.rolls.length && isLive(fight) && !asksOutcome(fight.rolls[0])) typedDice(fight, key);
  else return;
  event.preventDefault();
}

document.addEventListener("keydown", onKey);
SHORT.addEventListener("change", () => draw((drawn = null)));
document.addEventListener("compiling", draw);
document.addEventListener("visibilitychange", () => {
  if (!document.hidden && fight?.view && !fight.busy) fight.look().catch(() => {});
});
