// The GM's last word. Each overrule is an entry like any other, so Undo takes it back.

import { askOnce, fightLink } from "./api.js";
import { showDocument } from "./documents.js";
import { button, capital, el, field, fill, options, pause, stepper } from "./dom.js";
import { echoList } from "./echoes.js";
import { runAgain } from "./home.js";
import { sendButtons } from "./scene.js";
import { playerField, readSettings, settingsFields } from "./settings.js";
import { closeSheet, openSheet, sheetForm, sheetProblem, tryInSheet } from "./sheet.js";

const ROLLS = ["grapple", "attack", "damage", "save", "initiative"];
const TYPING_MS = 350;
const NONE_NOW = "Nothing can be overruled here. To correct the fight, tap a line of the story, or Undo.";

let home = { agents: [], players: [], monsters: [] };

/** Fetched ahead, so that the sheets open at once, and while the server is out of reach. */
export const loadOffers = () => askOnce("offers").then((found) => (home = found));

const numberBox = (name, value) => el("input", { name, type: "number", step: 1, value, autocomplete: "off" });

function fighterActs(fields, { who, hp, score, believed }) {
  const [low, high] = [fields.low, fields.high].map((box) => Number(box?.value));
  const given = (name, was) => fields[name]?.value && Number(fields[name].value) !== was;
  return [
    given("hp", hp) && { act: "hp", who, hp: Number(fields.hp.value) },
    given("score", score) && { act: "score", who, score: Number(fields.score.value) },
    given("change") && { act: "bonus", who, roll: fields.roll.value, change: Number(fields.change.value) },
    fields.low && `${[low, high]}` !== `${believed ?? [0, 0]}` && { act: "range", who, low, high },
  ].filter(Boolean);
}

/** It has only what the fight will take now. */
export function fighterSheet(fight, who) {
  const fighter = fight.view.fighters[who];
  const may = (act) => fighter.overrules.includes(act);
  const enter = (words, ...acts) => fight.fromSheet("overrule", words, acts);
  async function apply(fields) {
    const [acts, player] = [fighterActs(fields, fighter), fields.player.value.trim()];
    if (acts.length) await enter(`Overrule ${fighter.name}`, ...acts);
    if (player !== fighter.player) await enter(`Name ${fighter.name}’s player`, { act: "player", who, player });
  }
  const remove = () => tryInSheet(() => enter(`Remove ${fighter.name}`, { act: "remove", who }));
  const rolls = options(ROLLS.map((roll) => [roll, `${capital(roll)} rolls`]));
  const form = sheetForm(
    apply,
    may("hp") && stepper(`HP, of ${fighter.max_hp}`, "hp", fighter.hp),
    may("score") && stepper("Score on this roll", "score", fighter.score),
    may("bonus") && [
      stepper("Bonus from now on (0 clears it)", "change"),
      field("That bonus is on", el("select", { name: "roll" }, rolls)),
    ],
    el(
      "details",
      {},
      el("summary", {}, "His player, and hidden HP"),
      playerField(fighter.player, home.players),
      may("range") &&
        el(
          "fieldset.pair",
          {},
          el("legend", {}, "The other side knows only that his HP are"),
          field("at least", numberBox("low", fighter.believed?.[0])),
          field("at most", numberBox("high", fighter.believed?.[1])),
        ),
    ),
    el("div.pair", {}, el("button.main", {}, "Apply"), may("remove") && button("Remove him", remove)),
  );
  const open = fighter.overrules.length > 0;
  openSheet(fighter.name, [sendButtons(fight, fighter), open ? form : el("p.note", {}, NONE_NOW)]);
}

export function gmSheet(fight) {
  const { fighters, can_redo, overrules, documents, settings } = fight.view;
  const first = (words, side) =>
    button(words, () => tryInSheet(() => fight.fromSheet("move", words, [{ act: "first", side }])));
  const group = (title, ...buttons) => [el("h3", {}, title), el("div.pair", {}, buttons)];
  const redo = () => closeSheet(fight.redo());
  const change = (fields) => fight.fromSheet("settings", "AI and dice", [{ act: "settings", ...readSettings(fields) }]);
  const settingsForm = () => sheetForm(change, settingsFields(home.agents, settings), el("button.main", {}, "Apply"));
  openSheet("The GM’s last word", [
    group(
      "The fight",
      overrules.includes("join") && button("Add a fighter", () => joinSheet(fight)),
      el("a.button", { href: `${fightLink(fight.id)}/add` }, "Add another grapple"),
      button("AI and dice", () => openSheet("AI and dice", settingsForm())),
      button("Redo", redo, { disabled: !can_redo }),
      button("Run it again", () => tryInSheet(() => runAgain(fight.id))),
      documents.includes("report") && button("Report", () => showDocument("report", { fight: fight.id })),
    ),
    overrules.includes("first") &&
      group("Who spends first", first(`${fighters[0].name} first`, "target"), first("Grapplers first", "grapplers")),
    overrules.length > 0 &&
      group(
        "HP, score or bonus of",
        fighters.map(({ who, name }) => button(name, () => fighterSheet(fight, who))),
      ),
    el("p.note", {}, "To go on in a terminal: ", el("code", {}, `grapplewise play --resume ${fight.id}`)),
  ]);
}

function joinSheet(fight) {
  const example = "Oska, Mercenary 2, hp 9, STR +1";
  const line = el("input", { name: "line", list: "monsters", autofocus: true, autocomplete: "off", placeholder: example });
  const sides = [
    ["", "He grabs"],
    ["ally", `He helps ${fight.view.fighters[0].name}`],
  ];
  const [read, add] = [el("div.reading"), el("button.main", {}, "Add")];
  let shown = null; // the stat line whose reading is on show
  /** Whether the GM has anything to look at. */
  async function check() {
    const asked = line.value;
    const { fighters, skipped } = await askOnce(`${fight.path}/joiner`, { line: asked });
    if (asked !== line.value) return true;
    shown = asked;
    sheetProblem("");
    fill(read, echoList(fighters), skipped.map((text) => el("p.doubt", {}, `Skipped ${text}`)));
    const doubtful = skipped.length > 0 || fighters.some(({ ignored }) => ignored.length);
    add.textContent = doubtful ? "Add anyway" : "Add";
    return doubtful;
  }
  line.oninput = async () => {
    const typed = line.value;
    await pause(TYPING_MS);
    if (typed === line.value) await check().catch(() => fill(read)); // a line half typed is no fault yet
  };
  async function join({ side }) {
    if (shown !== line.value && (await check())) throw new Error("Part of that line was ignored. Check it, then add him.");
    await fight.fromSheet("overrule", `Add ${line.value}`, [{ act: "join", line: line.value, ally: Boolean(side.value) }]);
  }
  const form = sheetForm(
    join,
    field("His stat line, or a monster’s name", line),
    el("datalist", { id: "monsters" }, options(home.monsters.map(({ name }) => [name, name]))),
    read,
    field("His side", el("select", { name: "side" }, options(sides))),
    add,
  );
  openSheet("Add a fighter", form);
}
