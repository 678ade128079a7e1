// The GM's last word. Each overrule is an entry like any other, so Undo takes it back.

import { askOnce } from "./api.js";
import { capital, el, field, options } from "./dom.js";
import { readSettings, settingsFields } from "./settings.js";
import { openSheet, sheetForm, sheetProblem, tryInSheet } from "./sheet.js";

const ROLLS = ["grapple", "attack", "damage", "save", "initiative"];

function numberBox(name, value) {
  return el("input", { name, id: `overrule-${name}`, type: "number", step: 1, value, autocomplete: "off" });
}

/** With − and +, since a phone's keyboard covers half the screen and may have no minus. */
function stepper(label, name, value) {
  const box = numberBox(name, value);
  const step = (by, sign, words) =>
    el("button.repeats", { type: "button", "aria-label": `${label}: ${words}`, onclick: () => box.stepUp(by) }, sign);
  return el(
    "div.stepper",
    {},
    el("label", { for: box.id }, label),
    step(-1, "−", "one less"),
    box,
    step(1, "+", "one more"),
  );
}

function fighterActs(fields, { who, hp, score, believed }) {
  const [low, high] = [fields.low, fields.high].map((box) => Number(box.value));
  const given = (name, was) => fields[name].value !== "" && Number(fields[name].value) !== was;
  return [
    given("hp", hp) && { act: "hp", who, hp: Number(fields.hp.value) },
    given("score", score) && { act: "score", who, score: Number(fields.score.value) },
    given("change") && { act: "bonus", who, roll: fields.roll.value, change: Number(fields.change.value) },
    `${[low, high]}` !== `${believed ?? [0, 0]}` && { act: "range", who, low, high },
  ].filter(Boolean);
}

export function fighterSheet(fight, who) {
  const { number, fighters } = fight.view;
  const fighter = fighters[who];
  const apply = (fields) => {
    const acts = fighterActs(fields, fighter);
    return acts.length && fight.enterAfter(number, ...acts);
  };
  const remove = () => tryInSheet(() => fight.enterAfter(number, { act: "remove", who }));
  openSheet(
    `Overrule ${fighter.name}`,
    sheetForm(
      apply,
      stepper(`HP, of ${fighter.max_hp}`, "hp", fighter.hp),
      stepper("Score on this roll", "score", fighter.score),
      stepper("Bonus from now on (0 clears it)", "change"),
      field(
        "That bonus is on",
        el("select", { name: "roll" }, options(ROLLS.map((roll) => [roll, `${capital(roll)} rolls`]))),
      ),
      el(
        "fieldset.pair",
        {},
        el("legend", {}, "The other side knows only that his HP are"),
        field("at least", numberBox("low", fighter.believed?.[0])),
        field("at most", numberBox("high", fighter.believed?.[1])),
      ),
      el(
        "div.pair",
        {},
        el("button.main", {}, "Apply"),
        who > 0 && el("button", { type: "button", onclick: remove }, "Remove him"),
      ),
    ),
  );
}

export function gmSheet(fight) {
  const { fighters, can_redo } = fight.view;
  const enters = (words, act, able = true) =>
    el("button", { disabled: !able, onclick: () => tryInSheet(() => fight.enter(act)) }, words);
  const opens = (words, onclick) => el("button", { onclick }, words);
  openSheet("The GM’s last word", [
    el("h3", {}, "HP, score or bonus of"),
    el(
      "div.pair",
      {},
      fighters.map(({ who, name }) => opens(name, () => fighterSheet(fight, who))),
    ),
    el("h3", {}, "Who spends first"),
    el(
      "div.pair",
      {},
      enters(`${fighters[0].name} first`, { act: "first", side: "target" }),
      enters("Grapplers first", { act: "first", side: "grapplers" }),
    ),
    el("h3", {}, "The fight"),
    el(
      "div.pair",
      {},
      opens("Add a grappler", () => joinSheet(fight)),
      opens("AI and dice", () => settingsSheet(fight)),
      enters("Redo", { act: "redo" }, can_redo),
    ),
    el("p.note", {}, "To go on in a terminal: ", el("code", {}, `grapplewise play --resume ${fight.id}`)),
  ]);
}

function joinSheet(fight) {
  const line = el("input", {
    name: "line",
    autofocus: true,
    autocomplete: "off",
    placeholder: "Oska, Mercenary 2, hp 9, STR +1",
  });
  const join = (fields) => fight.enter({ act: "join", line: fields.line.value });
  openSheet("Add a grappler", sheetForm(join, field("His stat line", line), el("button.main", {}, "Add")));
}

async function settingsSheet(fight) {
  try {
    const { strengths } = await askOnce("home");
    const change = (fields) => fight.enter({ act: "settings", ...readSettings(fields) });
    openSheet(
      "AI and dice",
      sheetForm(change, settingsFields(strengths, fight.view.settings), el("button.main", {}, "Apply")),
    );
  } catch (error) {
    sheetProblem(error.message);
  }
}
