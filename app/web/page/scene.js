// Several grapples at once: a tab for each, and a fighter's move from one to another.

import { fightLink } from "./api.js";
import { button, byId, el, show } from "./dom.js";
import { tryInSheet } from "./sheet.js";

export function showScene({ id, scene }) {
  const tab = (grapple) =>
    el(
      "a",
      { href: fightLink(grapple.id), "aria-current": grapple.id === id && "page", "data-key": grapple.id },
      el("b", {}, grapple.name),
      " ",
      el("span.note", {}, grapple.standing),
    );
  show(byId("scene"), scene?.grapples.map(tab));
}

/** The ways for a fighter to go to another grapple of the scene. */
export function sendButtons(fight, { who, name }) {
  const { id, scene, number } = fight.view;
  if (!scene?.movable.includes(who)) return null;
  const send = (to, ally, words) => {
    const acts = [{ act: "send", who, to: to.id, ally }];
    return button(words, () => tryInSheet(() => fight.fromSheet("move", words, acts, number)));
  };
  const ways = scene.grapples
    .filter((other) => other.id !== id && other.open)
    .map((to) => [send(to, true, `${name} helps ${to.name}`), send(to, false, `${name} grabs ${to.name}`)]);
  return (
    ways.length > 0 && [el("h3", {}, "To another grapple, with the same HP and conditions"), el("div.pair", {}, ways)]
  );
}

/** When a fight has ended, its target is the likeliest to come to another's help. */
export function rescueButtons(fight) {
  const { id, scene, fighters } = fight.view;
  if (!scene?.movable.includes(0)) return [];
  const help = (to) => {
    const words = `${fighters[0].name} helps ${to.name}`;
    return button(words, () => fight.move(words, { act: "send", who: 0, to: to.id, ally: true }));
  };
  return scene.grapples.filter((other) => other.id !== id && other.open).map(help);
}
