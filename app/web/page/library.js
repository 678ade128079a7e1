// The groups of fighters and the line-ups that the server keeps for every browser.

import { askOnce, STALE } from "./api.js";
import { button, capital, el, field, show } from "./dom.js";
import { followRenaming } from "./draft.js";
import { echoList } from "./echoes.js";
import { fillSheet, openSheet, sheetForm, sheetProblem, tryInSheet } from "./sheet.js";

const EXAMPLES = {
  party: "Byam, Myrmidon 3, hp 12, STR +2, DEX +2, player Sam\nAnsa, Mercenary 3, hp 14, STR +1, player Kim",
  npcs: "3x Dockhand, hp 5, STR +1\nOska, Mercenary 2, hp 9",
};

export const readGroup = (name) => askOnce(`library/${encodeURIComponent(name)}`);

export const statLines = (attributes, text = "") =>
  el(
    "textarea",
    { maxlength: 30000, spellcheck: "false", autocapitalize: "off", autocorrect: "off", ...attributes },
    text,
  );

const nameBox = (value = "") => el("input", { name: "name", value, maxlength: 60, autocomplete: "off" });

/** `changed` is called after each change. */
export function librarySheet(library, changed) {
  async function change(asked) {
    librarySheet(await askOnce("library", asked), changed);
    await changed();
  }
  function itemSheet(kind, name) {
    async function rename(fields) {
      await change({ act: "rename", kind, name, to: fields.name.value });
      followRenaming(kind, name, fields.name.value.trim());
    }
    const renaming = sheetForm(
      rename,
      el("div.with-button", {}, field("Its name", nameBox(name)), el("button", {}, "Rename")),
    );
    openSheet(name, [
      !(kind === "group" && name === library.party) && renaming,
      el(
        "div.pair",
        {},
        kind === "group" && button("Edit", () => groupSheet(library, name, changed)),
        button("Delete", () => tryInSheet(() => change({ act: "delete", kind, name }))),
      ),
    ]);
  }
  const item = (kind) => (name) =>
    el(
      "li",
      {},
      button(name, () => itemSheet(kind, name)),
    );
  const deleted = ({ kind, name }) =>
    el(
      "li",
      {},
      el("span", {}, el("b", {}, name), el("span.note", {}, kind)),
      button("Bring back", () => tryInSheet(() => change({ act: "restore", kind, name })), {
        "aria-label": `Bring back: ${name}`,
      }),
    );
  const list = (title, rows) => rows.length > 0 && [el("h3", {}, title), el("ul.saved", {}, rows)];
  openSheet("Library", [
    button("Add a group of NPCs", () => groupSheet(library, "", changed)),
    list("Groups", library.groups.map(item("group"))),
    list("Line-ups", library.line_ups.map(item("line-up"))),
    list("Deleted or replaced", library.deleted.map(deleted)),
    el("p.note", {}, "These are ordinary rosters and scenarios, in ", el("code", {}, library.folder)),
  ]);
}

/** The text is fetched afresh. If it changes elsewhere before Save, both texts are shown and nothing is lost. */
export async function groupSheet(library, name, changed) {
  const wanted = openSheet(name || "A group of NPCs", el("p.working", {}, "Opening"));
  let { text, version } = await readGroupIfThere(library, name).catch((error) => sheetProblem(error.message) ?? {});
  if (!wanted() || version === undefined) return;
  if (text === null) return fillSheet(el("p", {}, "This is a workbook. Edit it in ", el("code", {}, library.folder)));
  const [theirs, saveButton] = [el("div.column", { hidden: true }), el("button.main", {}, "Save")];
  async function save(fields) {
    const asked = {
      act: "save",
      kind: "group",
      name: name || fields.name.value.trim(),
      replace: Boolean(name),
      version,
    };
    const saved = await askOnce("library", { ...asked, text: fields.text.value }).catch(async (error) => {
      if (error.status === STALE) {
        ({ text, version } = await readGroup(name));
        show(theirs, el("h3", {}, "It now reads"), el("pre", {}, text));
        saveButton.textContent = "Save mine in its place";
      }
      throw error;
    });
    await changed();
    openSheet(`Saved: ${saved.name}`, [
      echoList(saved.fighters),
      saved.skipped.map((line) => el("p.doubt", {}, `Skipped ${line}`)),
      button("Edit it", () => groupSheet(saved, saved.name, changed)),
    ]);
  }
  const isParty = name === library.party;
  const lines = statLines({ name: "text", rows: 7, placeholder: EXAMPLES[isParty ? "party" : "npcs"] }, text);
  const help = isParty && "With a player’s name, the AI remembers how that player spends.";
  const boxes = [!name && field("Its name", nameBox()), field("Stat lines, or rows from a spreadsheet", lines, help)];
  fillSheet(sheetForm(save, theirs, boxes, saveButton));
}

async function readGroupIfThere(library, name) {
  if (!library.groups.includes(name)) return { text: "", version: "" };
  const group = await readGroup(name);
  if (group.error) sheetProblem(capital(group.error));
  return group;
}

/** The saved groups, each of which opens to its fighters. `onPick` is given a group's name and some of theirs. */
export function savedSheet(title, { groups }, onPick, allAtOnce) {
  function group(name) {
    const chips = el("div.chips");
    async function ontoggle() {
      const { fighters, error } = await readGroup(name).catch(({ message }) => ({ fighters: [], error: message }));
      const names = fighters.map((fighter) => fighter.name);
      const chip = (words, picked) => button(words, () => tryInSheet(() => onPick(name, picked)));
      show(
        chips,
        error && el("p.doubt", {}, capital(error)),
        allAtOnce && names.length > 1 && chip("All of them", names),
        names.map((each) => chip(each, [each])),
      );
    }
    return el("details", { ontoggle, open: groups.length <= 3 }, el("summary", {}, name), chips);
  }
  openSheet(title, groups.map(group));
}

export function saveLineUpSheet(line_up, title, changed) {
  async function save({ name, replace }) {
    await askOnce("library", { act: "save", kind: "line-up", name: name.value, replace: replace.checked, line_up });
    await changed();
    openSheet(`Saved: ${name.value}`, el("p", {}, "It is now among the line-ups to start from."));
  }
  openSheet(
    "Save this line-up",
    sheetForm(
      save,
      field("Its name", nameBox(title.slice(0, 60)), "It keeps its players, story and house rules."),
      el("label.tick", {}, el("input", { type: "checkbox", name: "replace" }), "Replace one of that name"),
      el("button.main", {}, "Save"),
    ),
  );
}
