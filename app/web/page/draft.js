// What the GM has chosen for the next fight. It outlives a reload.

import { load, store } from "./stored.js";

const nobody = () => ({ target: "", grapplers: "", allies: "", picks: [], grabbed: "", hp: {}, players: {} });

export const draft = { scenario: "", carry: false, changes: {}, settings: {}, ...nobody() };
Object.assign(draft, load("localStorage", "draft"));

export const saveDraft = () => store("localStorage", "draft", draft);
export const clearFighters = () => Object.assign(draft, nobody());

export function lineUp() {
  const { scenario, target, grapplers, allies, picks, grabbed, hp, players, carry, changes } = draft;
  return { scenario, target, grapplers, allies, picks, grabbed, hp, players, carry, changes };
}

/** A saved fighter can be in one place only, and one fighter is grabbed. Monsters, who have no group, may repeat. */
export function pick(role, group, names) {
  const moved = (old) => group && old.group === group && names.includes(old.name);
  draft.picks = draft.picks.filter((old) => !moved(old) && !(role === "target" && old.role === role));
  draft.picks.push(...names.map((name) => ({ role, group, name })));
}
