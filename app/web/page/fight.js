// The fight's screen: the fighters, the story so far, and the keyboard.

import { askOnce } from "./api.js";
import { showDeck } from "./deck.js";
import { announce, button, byId, capital, el, fill, healthBar, patch, show } from "./dom.js";
import { showHeadline } from "./headline.js";
import { fighterSheet, gmSheet, loadOffers } from "./overrules.js";
import { asksOutcome } from "./pad.js";
import { runningFight } from "./running.js";
import { showScene } from "./scene.js";
import { sheetIsOpen } from "./sheet.js";
import { storyItems, storySheet } from "./story.js";
import { typedDice } from "./turn_sheets.js";

const SHORTCUTS = { a: "advice", o: "other", w: "why", u: "undo", s: "story", g: "gm" };
const MOST_IN_TWO_COLUMNS = 6;

let fight = null;
let drawn = null; // the view that the fighters and the story show

export async function showFight(id) {
  fight = runningFight(id);
  loadOffers();
  await fight.open(draw);
  byId("round").focus();
}

export function leaveFight() {
  fight?.close();
  fight = drawn = null;
}

function draw() {
  if (!fight?.view) return;
  const { view } = fight;
  byId("fight").hidden = false;
  Object.assign(byId("fight").dataset, { id: view.id, number: view.number });
  byId("deck").setAttribute("aria-busy", fight.busy);
  byId("fight-problem").textContent = capital(fight.problem);
  if (view !== drawn) drawTable(view);
  showTools();
  showNotices();
  showHeadline(fight);
  showDeck(fight);
  const rolling = !fight.deciding && fight.rolls[0]?.who;
  for (const [who, node] of [...byId("fighters").children].entries()) node.classList.toggle("rolling", who === rolling);
  byId("told").scrollTop = byId("told").scrollHeight;
  if (!fight.busy) announce([...view.said, view.prompt, fight.advising && fight.tip?.aloud].filter(Boolean).join(" "));
}

function showTools() {
  const able = fight.view.can_undo || fight.busy || fight.thrown.length > 0;
  // Not `disabled`, which would drop the keyboard's place.
  const undo = { class: "repeats", "data-key": "undo", "aria-disabled": !able && "true" };
  patch(
    byId("tools"),
    button("Undo", () => able && fight.undo(), undo),
    button("Story", () => storySheet(fight), { "data-key": "story" }),
    button("GM", () => gmSheet(fight), { "data-key": "gm", "aria-label": "GM: overrules and settings" }),
  );
}

function showNotices() {
  const { left_out, can_replay, party } = fight.view;
  const replay = can_replay && button("Put back", () => fight.move("Put back what fits", { act: "replay" }));
  patch(
    byId("notices"),
    left_out.length > 0 &&
      el("p.notice", { id: "left-out" }, el("span", {}, el("b", {}, "No longer fits: "), left_out.join(" ")), replay),
    party.error && el("p.doubt", {}, party.error),
    party.differ.map(difference),
    fight.busy && el("p.doubt", { id: "queued" }, el("b", {}, "On its way: "), fight.queued.join(" · ")),
  );
}

/** The party's HP were changed after this fight read them, so the fight's are not written until the GM chooses. */
function difference({ who, name, here, party, fighting }) {
  async function keep() {
    const change = { version: fight.view.party.version, hp: { [name]: here } };
    await askOnce("party", change).catch(({ message }) => fight.tell(message));
    await fight.look();
  }
  return el(
    "p.notice.differs",
    {},
    el("span", {}, `${name} has ${here} HP here, but ${party} in the party.`),
    fighting && button(`Use ${party}`, () => fight.move(`${name} has ${party} HP`, { act: "hp", who, hp: party })),
    button(`Use ${here}`, keep),
  );
}

function drawTable(view) {
  if (view.number !== drawn?.number) byId("pad").scrollTop = 0;
  drawn = view;
  document.title = `${view.title || "Fight"} · Grapplewise`;
  byId("round").textContent = view.round ? `Round ${view.round}/${view.rounds}` : view.title;
  showScene(view);
  fill(byId("fighters"), view.fighters.map(tile));
  byId("fight").classList.toggle("crowded", view.fighters.length > MOST_IN_TWO_COLUMNS);
  const conditions = ({ name, conditions, believed }) => {
    const all = [...conditions, believed && `believed to have ${believed.join("–")} HP`].filter(Boolean);
    return all.length ? [`${name}: ${all.join(", ")}`] : [];
  };
  show(byId("board"), [...view.board, ...view.fighters.flatMap(conditions)].join("\n"));
  const hint = !view.lines.length && el("li", {}, "Tap each die as it falls. Tap a line here later to correct it.");
  const headlined = ({ at, text }) =>
    !view.ending &&
    !view.npcs_turn &&
    at === view.headline?.at &&
    text.replace(/ \(.*?\)/g, "") === `AI: ${view.headline.words}`;
  fill(byId("story"), storyItems(fight, headlined), hint);
}

/** A long name is cut in the middle, since it is often the last word that tells "Dockhand 1" from "Dockhand 2". */
function shortenable(name) {
  const cut = /\s\S{1,3}$/.exec(name)?.index ?? name.length;
  return el("b.name", {}, el("span", {}, name.slice(0, cut)), el("span", {}, name.slice(cut)));
}

function tile(fighter) {
  const { who, name, side, hp, max_hp, jack, place, score } = fighter;
  const critical = score !== null && score >= fight.view.critical;
  const state = [jack && el("span.jack", {}, " Jack"), place !== "free" && el("span.place", {}, ` ${place}`)];
  const tapped = el(
    "button",
    { "data-key": `fighter-${who}`, onclick: () => fighterSheet(fight, who) },
    shortenable(capital(name)),
    el("span.hp", {}, el("b", {}, hp), `/${max_hp}`, el("span.unseen", {}, " HP"), state),
    el(
      critical ? "b.score.critical" : "b.score",
      {},
      score !== null && [el("span.unseen", {}, critical ? "critical " : "score "), score],
    ),
    healthBar(fighter),
  );
  return el(`li.${side}`, { "data-place": place }, tapped);
}

function onKey(event) {
  if (!fight?.view || sheetIsOpen() || event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  const key = event.key.toLowerCase();
  const press = (name) => byId("fight").querySelector(`[data-key=${name}]`)?.click();
  if (key === "enter" && !event.target.closest("button, a")) press("do");
  else if (Object.hasOwn(SHORTCUTS, key)) press(SHORTCUTS[key]);
  else if (key === "r" && (fight.view.can_redo || fight.busy)) fight.redo();
  else if (/^[\d=]$/.test(key) && fight.rolls.length && fight.live && (fight.nextThrow || !asksOutcome(fight.rolls[0])))
    typedDice(fight, key);
  else return;
  event.preventDefault();
}

document.addEventListener("keydown", onKey);
document.addEventListener("compiling", draw);
document.addEventListener("visibilitychange", () => {
  if (!document.hidden && fight?.view && !fight.busy) fight.look().catch(() => {});
});
