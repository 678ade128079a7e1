// What the AI has learned of each player. The server may be slow to say, so it is filled in when it comes.

import { askOnce } from "./api.js";
import { capital, el, field } from "./dom.js";

let asking = null;

/** Those who ask at the same time share one answer. */
const knownPlayers = () =>
  (asking ??= askOnce("players")
    .catch(() => [])
    .finally(() => (asking = null)));

/** `fully` adds how far the AI expects the player to go. */
export function learnedOf(player, kind, fully = false) {
  if (!player) return null;
  const node = el(`${kind}.learned`);
  knownPlayers().then((known) => {
    const found = known.find(({ name }) => name.toLowerCase() === player.toLowerCase());
    if (found) node.textContent = fully ? `${player}: ${found.seen}. ${found.expected}` : capital(found.seen);
  });
  return node;
}

export function playerField(player) {
  const box = el("input", { name: "player", value: player, list: "known-players", maxlength: 60, autocomplete: "off" });
  const suggested = el("datalist", { id: "known-players" });
  knownPlayers().then((known) => suggested.append(...known.map(({ name }) => el("option", { value: name }))));
  return [
    field("Played by", box, "The AI learns how each player spends. Or say cautious, typical or stubborn."),
    suggested,
  ];
}
