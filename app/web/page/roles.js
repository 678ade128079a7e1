// Who is grabbed, by whom, and who helps: picked from the party, the library or the monsters, or typed.

import { button, byId, capital, el, field, fill, options, patch, stepper } from "./dom.js";
import { draft, pick, sameSource, setChange } from "./draft.js";
import { echoList } from "./echoes.js";
import { tableList } from "./fighter_forms.js";
import { readGroup, savedSheet, statLines } from "./library.js";
import { characterSheet } from "./party.js";
import { learnedOf, playerField } from "./players.js";
import { closeSheet, openSheet, sheetForm } from "./sheet.js";

const MOST_GROUPS = 5; // the rest are under Saved
const ROLES = {
  target: ["Who is grabbed", "Or a stat line: Ansa, hp 9, STR +1"],
  grapplers: ["By whom", "Or stat lines: 2x Thug, hp 4"],
  allies: ["Who helps", "Or stat lines"],
};

/** {home, scene, changed, reload}: what is on offer, those whom the scene has set free, and what to call afterwards. */
let form = null;
const part = (role, name) => byId(`role-${role}`).querySelector(name);

export function buildRoles(given) {
  form = given;
  for (const [role, [title, placeholder]] of Object.entries(ROLES)) {
    fill(
      byId(`role-${role}`),
      el("header", {}, el("h2", { id: `${role}-title` }, title), sources(role)),
      el("div.chips"),
      statLines({ name: role, rows: 1, placeholder, "aria-labelledby": `${role}-title` }, draft.line_up[role]),
      el("div.reading"),
    );
  }
}

/** `reading` may be of a line-up that is not whole yet. */
export function showRoles({ fighters, forms, problems, scores, candidates, lost_picks }) {
  const { picks } = draft.line_up;
  for (const role of Object.keys(ROLES)) {
    const own = fighters.filter((fighter) => fighter.role === role);
    const lost = lost_picks.filter((index) => picks[index]?.role === role);
    const picked = role === "target" && picks.some((each) => each.role === role) && !draft.line_up.target;
    byId(`role-${role}`).hidden = Boolean(forms && !forms[role]);
    part(role, "textarea").hidden = Boolean(forms) || picked;
    part(role, ".sources").hidden = Boolean(forms);
    patch(part(role, ".chips"), !forms && chips(role));
    patch(
      part(role, ".reading"),
      problems[role] && el("p.problem", {}, capital(problems[role])),
      scores.includes(role) && button("Read the scores by the classic table", readScores, { class: "main" }),
      role === "target" && candidates.length > 1 && chooser(candidates, own[0]?.name),
      lost.map((index) => button(`Take ${picks[index].name} out`, () => unpick(index))),
      own.length > 0 && echoList(own, tools),
      forms?.[role] && tableList(role, forms[role], form.changed),
    );
  }
}

function readScores() {
  setChange("house_rules.ability_scores", "classic");
  form.changed();
}

function choose(role, from, names) {
  pick(role, from, names);
  closeSheet();
  form.changed();
}

function chips(role) {
  const { home, scene } = form;
  const chip = ([from, name]) => {
    const index = draft.line_up.picks.findIndex(
      (each) => each.role === role && each.name === name && sameSource(each, from),
    );
    const onclick = () => (index < 0 ? choose(role, from, [name]) : unpick(index));
    return button(name, onclick, { "aria-pressed": String(index >= 0), "data-key": name });
  };
  const party =
    role === "grapplers" ? [] : home.party.characters.map(({ name }) => [{ group: home.library.party }, name]);
  const freed = scene.filter(([, name]) => !party.some((member) => member[1] === name));
  const groups = role === "grapplers" ? home.library.groups.filter((name) => name !== home.library.party) : [];
  return [[...party, ...freed].map(chip), groups.slice(0, MOST_GROUPS).map(groupChip)];
}

/** A whole group grabs, or is taken out again. */
function groupChip(group) {
  const inGroup = (each) => each.role === "grapplers" && each.group === group;
  const pressed = draft.line_up.picks.some(inGroup);
  async function onclick() {
    if (pressed) {
      draft.line_up.picks = draft.line_up.picks.filter((each) => !inGroup(each));
      return form.changed();
    }
    const { fighters, error } = await readGroup(group).catch(({ message }) => ({ error: message }));
    if (error) byId("line-up-problem").textContent = `${group}: ${error}`;
    else
      choose(
        "grapplers",
        { group },
        fighters.map(({ name }) => name),
      );
  }
  return button(group, onclick, { "aria-pressed": String(pressed), "data-key": group });
}

function sources(role) {
  const { library } = form.home;
  const saved = () =>
    savedSheet(ROLES[role][0], library, (group, names) => choose(role, { group }, names), role !== "target");
  return el(
    "span.sources",
    {},
    library.groups.length > 0 && button("Saved", saved),
    button("Monster", () => monsterSheet(role)),
  );
}

function monsterSheet(role) {
  const monster = ({ name, words, stats }) =>
    button([el("b", {}, words), " ", el("span.note", {}, stats)], () => choose(role, {}, [name]));
  openSheet(ROLES[role][0], [
    el("div.pair.explained", {}, form.home.monsters.map(monster)),
    el("p.note", {}, "The rules give no monsters, so these numbers are ours. To change one, type “ogre, hp 30”."),
  ]);
}

function chooser(candidates, grabbed) {
  const pairs = candidates.map((name) => [name, name]);
  return field(
    "Which of them is grabbed?",
    el("select", { name: "grabbed", "data-key": grabbed }, options(pairs, grabbed)),
  );
}

function unpick(index) {
  draft.line_up.picks.splice(index, 1);
  form.changed();
}

function tools(fighter) {
  const { name, hp, max_hp, pick: index, in_party } = fighter;
  const open = () => (in_party ? characterSheet(name, form.home.party, form.reload) : fighterSheet(fighter));
  return [
    button(`${hp}/${max_hp} HP`, open, { "aria-label": `HP of ${name}: ${hp}`, class: hp ? null : "down" }),
    index !== null && button("✕", () => unpick(index), { "aria-label": `Take ${name} out` }),
  ];
}

function fighterSheet({ name, hp, max_hp, player, stats, working, as_read: [readHp, readPlayer] }) {
  function apply(fields) {
    const given = Number(fields.hp.value);
    if (!(given >= 1 && given <= max_hp)) throw new Error(`${name} can start with 1 to ${max_hp} HP.`);
    draft.line_up.hp[name] = [readHp, given];
    draft.line_up.players[name] = [readPlayer, fields.player.value.trim()];
    form.changed();
  }
  openSheet(
    name,
    sheetForm(
      apply,
      stepper("HP at the start", "hp", hp),
      playerField(player),
      el("button.main", {}, "Apply"),
      el("p.note", {}, `${capital(stats)}. Grapple bonus: ${working}.`),
      learnedOf(player, "p.note", true),
    ),
  );
}
