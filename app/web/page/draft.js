// What the GM has chosen for the next fight. It outlives a reload. `draft.line_up` is what the server is sent.

import { load, store } from "./stored.js";

const KEY = "next-fight";

export const emptyLineUp = (scenario = "") => ({
  ...{ scenario, target: "", grapplers: "", allies: "", picks: [], grabbed: "" },
  ...{ hp: {}, players: {}, tables: {}, changes: {} },
});

/** `beside` names the fight whose scene this one is for. */
export const draft = { line_up: emptyLineUp(), settings: {}, beside: "", ...load(KEY) };
export const saveDraft = () => store(KEY, draft);

/** Other fighters, under the same house rules. */
export function clearFighters() {
  const rules = Object.entries(draft.line_up.changes).filter(([place]) => place.startsWith("house_rules."));
  draft.line_up = { ...emptyLineUp(), changes: Object.fromEntries(rules) };
}

/** `from` is {group}, {fight}, or {} for monsters, who may repeat. Anyone else is in one place, and one is grabbed. */
export function pick(role, from, names) {
  const { line_up } = draft;
  const moved = (old) => (from.group || from.fight) && sameSource(old, from) && names.includes(old.name);
  line_up.picks = line_up.picks.filter((old) => !moved(old) && !(role === "target" && old.role === role));
  line_up.picks.push(...names.map((name) => ({ role, ...from, name })));
  if (role === "target") line_up.grabbed = names[0];
}

export const sameSource = (one, other) => one.group === other.group && one.fight === other.fight;

/** An empty `value` takes the change away. */
export function setChange(place, value) {
  if (value) draft.line_up.changes[place] = value;
  else delete draft.line_up.changes[place];
}

/** What was set for a fighter goes with him, and doesn't wait for the next one of that name. */
export function forgetAbsent(fighters) {
  const here = ([name]) => fighters.some((fighter) => fighter.name === name);
  for (const key of ["hp", "players"])
    draft.line_up[key] = Object.fromEntries(Object.entries(draft.line_up[key]).filter(here));
  saveDraft();
}

export function followRenaming(kind, name, to) {
  const { line_up } = draft;
  if (kind === "line-up" && line_up.scenario === name) line_up.scenario = to;
  for (const each of line_up.picks) if (kind === "group" && each.group === name) each.group = to;
  saveDraft();
}
