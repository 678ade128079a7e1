// Who is grabbed, who grabs and who is nearby: picked from the library or the monsters, or typed.

import { button, byId, capital, el, field, fill, options, show, stepper } from "./dom.js";
import { draft, pick } from "./draft.js";
import { echoList } from "./echoes.js";
import { statLines } from "./library.js";
import { playerField } from "./settings.js";
import { closeSheet, openSheet, sheetForm } from "./sheet.js";

const ROLES = {
  target: ["Who is grabbed", "Ansa, Mercenary 3, hp 14, STR +1"],
  grapplers: ["Who grabs", "2x Thug, hp 4, STR +1"],
  allies: ["Who is nearby to help", "Nobody, or stat lines"],
};
const MOST_CHIPS = 6;

let home = null;
let changed = null;
const part = (role, name) => byId(`role-${role}`).querySelector(name);

/** `onChange` is called when anything but a box has changed the draft. */
export function buildRoles(offered, onChange) {
  [home, changed] = [offered, onChange];
  const section = ([role, [title, placeholder]]) =>
    el(
      "section.role",
      { id: `role-${role}` },
      el("h3", { id: `${role}-title` }, title),
      el("div.chips", {}, chips(role)),
      statLines({ name: role, rows: 1, placeholder, "aria-labelledby": `${role}-title` }, draft[role]),
      el("p.problem"),
      el("div.reading"),
    );
  fill(byId("roles"), Object.entries(ROLES).map(section));
}

function picks(role, group, names) {
  return () => {
    pick(role, group, names);
    closeSheet();
    changed();
  };
}

const everyone = (group) => group.fighters.map(({ name }) => name);

function chips(role) {
  const groups = home.library.groups.filter((group) => !group.error);
  const party = groups.find(({ name }) => name === home.library.party);
  const usual =
    role === "grapplers"
      ? groups.filter((group) => group !== party).map((group) => [group.name, group.name, everyone(group)])
      : (party?.fighters ?? []).map(({ name }) => [name, party.name, [name]]);
  return [
    usual.slice(0, MOST_CHIPS).map(([words, group, names]) => button(words, picks(role, group, names))),
    groups.length > 0 && button("Saved…", () => savedSheet(role, groups)),
    button("Monster…", () => monsterSheet(role)),
  ];
}

function savedSheet(role, groups) {
  const listed = (group) => [
    el("h3", {}, group.name),
    el(
      "div.chips",
      {},
      role !== "target" && button("All of them", picks(role, group.name, everyone(group))),
      everyone(group).map((name) => button(name, picks(role, group.name, [name]))),
    ),
  ];
  openSheet(ROLES[role][0], groups.map(listed));
}

function monsterSheet(role) {
  const monster = ({ name, words, stats }) =>
    button([el("b", {}, words), " ", el("span.note", {}, stats)], picks(role, "", [name]));
  openSheet(ROLES[role][0], [
    el("div.pair.explained", {}, home.monsters.map(monster)),
    el("p.note", {}, "The rules give no monsters, so these numbers are ours. To change one, type “ogre, hp 30”."),
  ]);
}

/** `reading` may be of a line-up that is not whole yet. */
export function showRoles({ fighters, problems, candidates, takes_rosters, lost_picks }) {
  for (const role of Object.keys(ROLES)) {
    const own = fighters.filter((fighter) => fighter.role === role);
    const lost = lost_picks.filter((index) => draft.picks[index]?.role === role);
    byId(`role-${role}`).hidden = !(takes_rosters || own.length);
    part(role, ".chips").hidden = part(role, "textarea").hidden = !takes_rosters;
    part(role, ".problem").textContent = capital(problems[role] ?? "");
    show(
      part(role, ".reading"),
      role === "target" && candidates.length > 1 && chooser(candidates, own[0]?.name),
      lost.map((index) => button(`Take ${draft.picks[index].name} out`, () => unpick(index))),
      own.length > 0 && echoList(own, tools),
    );
  }
}

function chooser(candidates, grabbed) {
  const pairs = candidates.map((name) => [name, name]);
  return field("Which of them is grabbed?", el("select", { name: "grabbed" }, options(pairs, grabbed)));
}

function unpick(index) {
  draft.picks = draft.picks.filter((_, place) => place !== index);
  changed();
}

function tools(fighter) {
  const { name, hp, max_hp, pick: index } = fighter;
  return [
    button(`${hp}/${max_hp} HP`, () => fighterSheet(fighter), { "aria-label": `HP and player of ${name}` }),
    index !== null && button("✕", () => unpick(index), { "aria-label": `Take ${name} out` }),
  ];
}

function fighterSheet({ name, hp, max_hp, player, working, left }) {
  function apply(fields) {
    const given = Number(fields.hp.value);
    if (!(given >= 1)) throw new Error("He needs at least 1 HP to fight.");
    if (working && given > max_hp) throw new Error(`He has at most ${max_hp} HP.`);
    if (given !== hp) draft.hp = { ...draft.hp, [name]: given };
    if (fields.player) draft.players = { ...draft.players, [name]: fields.player.value.trim() };
    changed();
  }
  openSheet(
    name,
    sheetForm(
      apply,
      working && el("p.note", {}, `Grapple bonus: ${working}`),
      stepper("HP at the start", "hp", hp),
      left && el("p.note", {}, `He left “${left.title}” with ${left.hp} HP.`),
      working && playerField(player, home.players),
      el("button.main", {}, "Apply"),
    ),
  );
}
