// The first screen's list of fights, and what can be done with one.

import { ask, askOnce, fightLink, fightPath } from "./api.js";
import { button, byId, capital, el, field, fill, show } from "./dom.js";
import { librarySheet } from "./library.js";
import { showSetup } from "./setup.js";
import { openSheet, sheetForm, tryInSheet } from "./sheet.js";

const MOST_GOING = 2; // or the form for a new fight would be off a phone's screen

let home = null;
let beside = "";

/** `adding` names a fight, if the new one is to be in its scene. */
export async function showHome(adding) {
  beside = adding;
  show(byId("just-deleted"));
  await reload();
}

async function reload() {
  home = await ask("home");
  const open = home.fights.filter((fight) => fight.open);
  const finished = home.fights.filter((fight) => !fight.open);
  fill(byId("going"), open.slice(0, MOST_GOING).map(fightRow));
  folded("unfinished", "More unfinished fights", open.slice(MOST_GOING).map(fightRow));
  folded("finished", "Finished fights", finished.map(fightRow));
  folded("deleted", "Deleted fights", home.deleted.map(deletedRow));
  byId("saved").hidden = Boolean(beside) || !(home.fights.length || home.deleted.length);
  const other = home.fights.find((fight) => fight.id === beside);
  if (beside && !other) throw new Error("There is no such fight on this computer.");
  showSetup(home, other, reload);
  return home;
}

function folded(id, words, rows) {
  byId(id).firstElementChild.textContent = `${words} (${rows.length})`;
  fill(byId(id).lastElementChild, rows);
  byId(id).hidden = !rows.length;
}

function about({ title, standing, played, scene }) {
  const when = played && new Date(played * 1000).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const notes = [standing, scene && "in a scene", when].filter(Boolean).join(" · ");
  return [el("b", {}, title), el("span.note", {}, capital(notes))];
}

function fightRow(fight) {
  const more = button("⋯", () => fightSheet(fight), { "aria-label": `Run again, rename or delete: ${fight.title}` });
  return el("li", {}, el("a", { href: fightLink(fight.id) }, about(fight)), more);
}

function deletedRow(fight) {
  return el("li", {}, el("span", {}, about(fight)), restoreButton(fight));
}

function restoreButton({ id }) {
  async function restore() {
    try {
      await askOnce(`${fightPath(id)}/restore`, {});
      show(byId("just-deleted"));
      await reload();
    } catch (error) {
      byId("home-problem").textContent = capital(error.message);
    }
  }
  return button("Bring back", restore);
}

/** A new fight of the same fighters, as they were at the start. */
export async function runAgain(id) {
  location.hash = fightLink((await askOnce(`${fightPath(id)}/again`, {})).id);
}

function fightSheet({ id, title }) {
  async function rename(fields) {
    const { number } = await askOnce(fightPath(id));
    await askOnce(fightPath(id), { number, acts: [{ act: "rename", title: fields.title.value }] });
    await reload();
  }
  async function remove() {
    const deleted = await askOnce(`${fightPath(id)}/delete`, {});
    await reload();
    show(byId("just-deleted"), el("span", {}, `Deleted: ${title}`), restoreButton(deleted));
  }
  const box = el("input", { name: "title", value: title, maxlength: 200, autocomplete: "off" });
  openSheet(title, [
    sheetForm(rename, el("div.with-button", {}, field("Its name", box), el("button", {}, "Rename"))),
    el(
      "div.pair",
      {},
      button("Run it again", () => tryInSheet(() => runAgain(id))),
      button("Delete", () => tryInSheet(remove)),
    ),
    el("p.note", {}, "Running it again starts a new fight and keeps this one. A deleted fight can be brought back."),
  ]);
}

byId("library").addEventListener("click", () => home && librarySheet(home, reload));
