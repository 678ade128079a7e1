// The party, the groups of NPCs and the line-ups that the server keeps for every browser.

import { askOnce } from "./api.js";
import { button, el, field } from "./dom.js";
import { echoList } from "./echoes.js";
import { openSheet, sheetForm, tryInSheet } from "./sheet.js";

const EXAMPLES = {
  party: "Byam, Myrmidon 3, hp 12, STR +2, DEX +2, player Sam\nAnsa, Mercenary 3, hp 14, STR +1, player Kim",
  npcs: "3x Dockhand, hp 5, STR +1\nOska, Mercenary 2, hp 9",
};

export const statLines = (attributes, text = "") =>
  el(
    "textarea",
    { maxlength: 30000, spellcheck: "false", autocapitalize: "off", autocorrect: "off", ...attributes },
    text,
  );

/** `reload` asks the server again, draws the first screen, and gives the new `home`. */
export function librarySheet({ library }, reload) {
  const change = (act, kind, name) => () =>
    tryInSheet(async () => {
      await askOnce("library", { act, kind, name });
      librarySheet(await reload(), reload);
    });
  const edit = (group) => () => groupSheet(library, group, reload);
  const row = (name, note, ...buttons) =>
    el("li", {}, el("span", {}, el("b", {}, name), el("span.note", {}, note)), buttons);
  const named = (verb, name, act) => button(verb, act, { "aria-label": `${verb}: ${name}` });
  const groupRow = (group) =>
    row(
      group.name,
      group.error ?? group.fighters.map(({ name, player }) => (player ? `${name} (${player})` : name)).join(", "),
      group.text !== null && named("Edit", group.name, edit(group)),
      named("Delete", group.name, change("delete", "group", group.name)),
    );
  const list = (title, rows) => rows.length > 0 && [el("h3", {}, title), el("ul.saved", {}, rows)];
  const hasParty = library.groups.some(({ name }) => name === library.party);
  openSheet("Library", [
    list("Groups", library.groups.map(groupRow)),
    el(
      "div.pair",
      {},
      !hasParty && button("Add the party", edit({ name: library.party })),
      button("Add a group of NPCs", edit({ name: "" })),
    ),
    list(
      "Line-ups",
      library.line_ups.map((name) => row(name, "", named("Delete", name, change("delete", "line-up", name)))),
    ),
    list(
      "Deleted or replaced",
      library.deleted.map(({ kind, name }) => row(name, kind, named("Bring back", name, change("restore", kind, name)))),
    ),
    el("p.note", {}, "These are ordinary rosters and scenarios, in ", el("code", {}, library.folder)),
  ]);
}

function groupSheet(library, { name, text }, reload) {
  const isParty = name === library.party;
  async function save(fields) {
    const asked = { name: name || fields.name.value, text: fields.text.value, replace: text !== undefined };
    const saved = await askOnce("library", { act: "save", kind: "group", ...asked });
    await reload();
    openSheet(`Saved: ${asked.name}`, [
      echoList(saved.fighters),
      saved.skipped.map((line) => el("p.doubt", {}, `Skipped ${line}`)),
      button("Edit it", () => groupSheet(library, asked, reload)),
    ]);
  }
  const lines = statLines({ name: "text", rows: 7, placeholder: EXAMPLES[isParty ? "party" : "npcs"] }, text);
  const help = isParty && "With a player’s name, the AI remembers how that player spends.";
  openSheet(
    name || "A group of NPCs",
    sheetForm(
      save,
      !name && field("Its name", el("input", { name: "name", maxlength: 60, autocomplete: "off" })),
      field("Stat lines, or rows from a spreadsheet", lines, help),
      el("button.main", {}, "Save"),
    ),
  );
}

export function saveLineUpSheet(line_up, title, reload) {
  async function save({ name, replace }) {
    await askOnce("library", { act: "save", kind: "line-up", name: name.value, replace: replace.checked, line_up });
    librarySheet(await reload(), reload);
  }
  const box = el("input", { name: "name", value: title.slice(0, 60), maxlength: 60, autocomplete: "off" });
  openSheet(
    "Save this line-up",
    sheetForm(
      save,
      field("Its name", box, "It will be among the scenarios to start from, with its stakes and house rules."),
      el("label.tick", {}, el("input", { type: "checkbox", name: "replace" }), "Replace one of that name"),
      el("button.main", {}, "Save"),
    ),
  );
}
