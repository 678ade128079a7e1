// The GM's last word. Each overrule is an entry like any other, so Undo takes it back.

import { ask, fightLink } from "./api.js";
import { showDocument } from "./documents.js";
import { button, capital, el, field, options, stepper } from "./dom.js";
import { runAgain } from "./home.js";
import { joinSheet } from "./joining.js";
import { learnedOf, playerField } from "./players.js";
import { sendButtons } from "./scene.js";
import { readSettings, settingsFields } from "./settings.js";
import { closeSheet, openSheet, sheetForm, tryInSheet } from "./sheet.js";

const ROLLS = ["grapple", "attack", "damage", "save", "initiative"];
const NONE_NOW = "Nothing can be overruled here. To correct the fight, tap a line of the story, or Undo.";

let offers = { agents: [], monsters: [] };

/** Fetched ahead, so that the sheets open at once, and while the server is out of reach. */
export const loadOffers = () =>
  ask("offers").then(
    (found) => (offers = found),
    () => {},
  );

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
      el("summary", {}, "The player, and hidden HP"),
      playerField(fighter.player),
      may("range") &&
        el(
          "fieldset.pair",
          {},
          el("legend", {}, "The other side knows only that the HP are"),
          field("at least", numberBox("low", fighter.believed?.[0])),
          field("at most", numberBox("high", fighter.believed?.[1])),
        ),
    ),
    el("div.pair", {}, el("button.main", {}, "Apply"), may("remove") && button("Remove", remove)),
  );
  const open = fighter.overrules.length > 0;
  openSheet(fighter.name, [
    sendButtons(fight, fighter),
    open ? form : el("p.note", {}, NONE_NOW),
    learnedOf(fighter.player, "p.note", true),
  ]);
}

export function gmSheet(fight) {
  const { fighters, can_redo, overrules, documents, settings } = fight.view;
  const first = (words, side) =>
    button(words, () => tryInSheet(() => fight.fromSheet("move", words, [{ act: "first", side }])));
  const group = (title, ...buttons) => [el("h3", {}, title), el("div.pair", {}, buttons)];
  const redo = () => closeSheet(fight.redo());
  const change = (fields) => fight.fromSheet("settings", "AI and dice", [{ act: "settings", ...readSettings(fields) }]);
  const settingsForm = () => sheetForm(change, settingsFields(offers.agents, settings), el("button.main", {}, "Apply"));
  const papers = ["card", "report", "review"].filter((kind) => documents.includes(kind));
  openSheet("The GM’s last word", [
    group(
      "The fight",
      overrules.includes("join") && button("Add a fighter", () => joinSheet(fight, offers.monsters)),
      el("a.button", { href: `${fightLink(fight.id)}/new` }, "Add another grapple"),
      button("AI and dice", () => openSheet("AI and dice", settingsForm())),
      button("Redo", redo, { disabled: !can_redo }),
      button("Run it again", () => tryInSheet(() => runAgain(fight.id))),
    ),
    group(
      "To read",
      papers.map((kind) => button(capital(kind), () => showDocument(kind, { fight: fight.id }))),
    ),
    overrules.includes("first") &&
      group("Who spends first", first(`${fighters[0].name} first`, "target"), first("Grapplers first", "grapplers")),
    overrules.length > 0 && el("p.note", {}, "To change HP, a score or a bonus, tap the fighter."),
  ]);
}
