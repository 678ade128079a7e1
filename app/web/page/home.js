// The first screen: the party, the fights, and what can be done with a fight.

import { ask, askOnce, fightLink, fightPath } from "./api.js";
import { button, byId, capital, el, field, fill, show } from "./dom.js";
import { librarySheet } from "./library.js";
import { showParty } from "./party.js";
import { openSheet, sheetForm, tryInSheet } from "./sheet.js";

const MOST_GOING = 3; // or the party would be off a phone's screen

export async function showHome() {
  homeNotice();
  await reloadHome();
}

async function reloadHome() {
  const home = await ask("home");
  const going = home.fights.filter((fight) => fight.open).slice(0, MOST_GOING);
  const earlier = home.fights.filter((fight) => !going.includes(fight));
  show(byId("going"), going.map(fightRow));
  folded("earlier", earlier.map(fightRow), home.older && olderRow(home.fights.length, false));
  folded("deleted", home.deleted.map(deletedRow), home.older_deleted && olderRow(home.deleted.length, true));
  showParty(home, reloadHome, homeNotice);
  byId("library").onclick = () => librarySheet(home.library, reloadHome);
}

/** `act` is what a button beside the words does, such as taking the change back. */
function homeNotice(words, label, act) {
  async function onclick() {
    homeNotice();
    await act().catch((error) => (byId("home-problem").textContent = capital(error.message)));
    await reloadHome();
  }
  if (words) byId("home-problem").textContent = "";
  show(byId("home-notice"), words && [el("span", {}, words), button(label, onclick)]);
}

function folded(id, rows, older) {
  fill(byId(id).lastElementChild, rows, older || null);
  byId(id).hidden = !rows.length;
}

function olderRow(skip, deleted) {
  async function more() {
    const { fights, older } = await ask(`fights?skip=${skip}&deleted=${deleted}`);
    row.replaceWith(
      ...fights.map(deleted ? deletedRow : fightRow),
      older ? olderRow(skip + fights.length, deleted) : "",
    );
  }
  const row = el("li", {}, button("Show older ones", more));
  return row;
}

function about({ title, standing, played, scene }) {
  const when = played && new Date(played * 1000).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const notes = [standing, scene && "in a scene", when].filter(Boolean).join(" · ");
  return [el("b", {}, title), el("span.note", {}, capital(notes))];
}

function fightRow(fight) {
  const more = button("⋯", () => fightSheet(fight), { "aria-label": `Run again, rename or delete: ${fight.title}` });
  return el(fight.open ? "li.open" : "li", {}, el("a", { href: fightLink(fight.id) }, about(fight)), more);
}

const restore = (id) => askOnce(`${fightPath(id)}/restore`, {});

function deletedRow(fight) {
  const failed = (error) => (byId("home-problem").textContent = capital(error.message));
  const bringBack = button("Bring back", () => restore(fight.id).then(showHome, failed));
  return el("li", {}, el("span", {}, about(fight)), bringBack);
}

/** A new fight of the same fighters: the party as it is now, and the others as they began. */
export async function runAgain(id) {
  location.hash = fightLink((await askOnce(`${fightPath(id)}/again`, {})).id);
}

function fightSheet({ id, title, scene }) {
  async function rename(fields) {
    const { number } = await askOnce(fightPath(id));
    await askOnce(fightPath(id), { number, acts: [{ act: "rename", title: fields.title.value }] });
    await reloadHome();
  }
  const remove = (words, whole) =>
    button(words, () =>
      tryInSheet(async () => {
        const deleted = await askOnce(`${fightPath(id)}/delete`, { scene: whole });
        await reloadHome();
        homeNotice(`Deleted: ${whole ? `all ${scene} grapples` : title}`, "Bring back", () => restore(deleted.id));
      }),
    );
  const box = el("input", { name: "title", value: title, maxlength: 200, autocomplete: "off" });
  openSheet(title, [
    sheetForm(rename, el("div.with-button", {}, field("Its name", box), el("button", {}, "Rename"))),
    el(
      "div.pair",
      {},
      button("Run it again", () => tryInSheet(() => runAgain(id))),
      remove(scene ? "Delete this grapple" : "Delete", false),
    ),
    scene > 0 && remove(`Delete the scene: all ${scene} grapples`, true),
    el("p.note", {}, "Running it again starts a new fight and keeps this one. A deleted fight can be brought back."),
  ]);
}

document.addEventListener("visibilitychange", () => {
  if (!document.hidden && !byId("home").hidden) reloadHome().catch(() => {});
});
