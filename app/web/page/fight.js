// The fight's screen: the fighters, the story so far, and the keyboard.

import { showDeck } from "./deck.js";
import { announce, byId, capital, el, fill } from "./dom.js";
import { fighterSheet, gmSheet } from "./overrules.js";
import { showDocument } from "./documents.js";
import { RunningFight } from "./running.js";
import { sheetIsOpen } from "./sheet.js";
import { typedDice } from "./turn_sheets.js";

const SHORTCUTS = { o: "other", w: "why", u: "undo" };

let fight = null;
let drawn = null; // the view that the fighters and the story show

export async function showFight(id) {
  fight = new RunningFight(id, draw, showProblem);
  await fight.open();
  byId("round").focus();
}

export function leaveFight() {
  fight?.close();
  fight = drawn = null;
  byId("fight").hidden = true;
  showProblem("");
}

function showProblem(text) {
  byId("fight-problem").textContent = capital(text);
}

/** Show why an entry was refused. */
function attempt(entry) {
  showProblem("");
  entry.catch((error) => showProblem(error.message));
}

function draw() {
  if (!fight) return;
  const { view, tip } = fight;
  byId("fight").hidden = false;
  byId("fight").dataset.number = view.number;
  byId("deck").setAttribute("aria-busy", fight.busy);
  showDeck(fight, attempt);
  if (view !== drawn) {
    drawn = view;
    document.title = `${view.title || "Fight"} · Grapplewise`;
    byId("round").textContent = `Round ${view.round}/${view.rounds}`;
    fill(byId("fighters"), view.fighters.map(row));
    showStory(view);
    byId("pad").lastChild.scrollTop = 0;
  }
  revealLatest();
  for (const [who, node] of [...byId("fighters").children].entries()) {
    node.classList.toggle("rolling", !view.side && fight.rolls[0]?.who === who);
  }
  if (!fight.busy && (tip || !view.side)) {
    announce([...view.said, view.prompt, tip && `Advice: ${tip.line}`].filter(Boolean).join(" "));
  }
}

function row({ who, name, hp, max_hp, jack, place, conditions, score, believed }) {
  const health = el("span");
  health.style.width = `${(100 * hp) / max_hp}%`;
  const notes = [place !== "free" && place, ...conditions, believed && `believed ${believed.join("–")} HP`];
  const critical = score !== null && score >= fight.view.critical;
  const button = el(
    "button",
    { "data-key": `fighter-${who}`, onclick: () => fighterSheet(fight, who), title: "Overrule" },
    el(
      "span.who",
      {},
      el("b.name", {}, name),
      " ",
      jack && el("span.jack", {}, "Jack"),
      " ",
      el("span.note", {}, notes.filter(Boolean).join(", ")),
    ),
    el("span.hp", {}, el("b", {}, hp), `/${max_hp} HP`, el("span.health", {}, health)),
    el(
      critical ? "b.score.critical" : "b.score",
      {},
      score !== null && [el("span.unseen", {}, critical ? "critical " : "score "), score],
    ),
  );
  return el(`li.${who ? "grapplers" : "target"}.${place}`, {}, button);
}

function showStory({ story, said }) {
  const told = story.filter((lines) => lines.length).map((lines) => lines.join(" "));
  const latest = said.join(" ");
  const earlier = told.at(-1) === latest ? told.slice(0, -1) : told;
  const hint = !story.length && el("li", {}, "Tap each die as it falls. Tap a fighter to overrule.");
  const marked = said.map((line) => [/^AI\b/.test(line) ? el("b", {}, line) : line, " "]);
  fill(
    byId("story"),
    latest && el("li.latest", {}, marked),
    earlier.reverse().map((text) => el("li", {}, text)),
    hint,
  );
}

/** What the AI has just done is the GM's next line, so on a short screen it comes before the first rows. */
function revealLatest() {
  byId("table").scrollTop = 0;
  byId("story").querySelector(".latest")?.scrollIntoView({ block: "nearest" });
}

function onKey(event) {
  if (!fight?.view || sheetIsOpen() || event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  const key = event.key.toLowerCase();
  const press = (name) => byId("actions").querySelector(`[data-key=${name}]`)?.click();
  if (key === "enter" && !event.target.closest("button, a")) press("do");
  else if (Object.hasOwn(SHORTCUTS, key)) press(SHORTCUTS[key]);
  else if (key === "r" && fight.view.can_redo) attempt(fight.enter({ act: "redo" }));
  else if (key === "g") gmSheet(fight);
  else if (/^[\d=]$/.test(key) && fight.view.rolls.length) typedDice(fight, key);
  else return;
  event.preventDefault();
}

document.addEventListener("keydown", onKey);
document.addEventListener("visibilitychange", () => {
  if (!document.hidden && fight?.view && !fight.busy) attempt(fight.look());
});
byId("gm").addEventListener("click", () => gmSheet(fight));
for (const button of byId("fight").querySelectorAll("[data-document]")) {
  button.addEventListener("click", () => showDocument(button.dataset.document, { fight: fight.id }));
}
