// The party, which the server keeps for every browser. A change names the version that it was made on.

import { askOnce, STALE } from "./api.js";
import { button, byId, capital, el, fill, healthBar, signed, stepper } from "./dom.js";
import { groupSheet } from "./library.js";
import { learnedOf } from "./players.js";
import { openSheet, sheetForm } from "./sheet.js";

/** `reload` draws the screen again, and `notice` offers to take a change back. */
export function showParty({ party, library }, reload, notice) {
  const { characters, version, error } = party;
  async function rest() {
    try {
      const rested = await askOnce("party", { version, rest: true });
      const hp = Object.fromEntries(characters.map((each) => [each.name, each.hp]));
      notice("The party has rested.", "Undo", () => askOnce("party", { version: rested.version, hp }));
    } catch (refusal) {
      byId("home-problem").textContent = capital(refusal.message);
    }
    await reload();
  }
  const row = (character) =>
    el(
      "li.target",
      {},
      button(
        [
          el("span", {}, el("b", {}, character.name), " ", el("span.note", {}, character.player)),
          el("span.hp", {}, el("b", {}, character.hp), `/${character.max_hp} HP`, healthBar(character)),
          learnedOf(character.player, "span.note.wide"),
        ],
        () => characterSheet(character.name, party, reload),
      ),
    );
  const exists = library.groups.includes(library.party);
  const edit = button(exists ? "Edit" : "Add the party", () => groupSheet(library, library.party, reload));
  const hurt = characters.some(({ hp, max_hp }) => hp < max_hp);
  fill(
    byId("party"),
    el("header", {}, el("h2", {}, "The party"), hurt && button("Rest", rest), edit),
    error && el("p.problem", {}, capital(error)),
    !exists && el("p.note", {}, "Enter the characters once. Their wounds then go with them from fight to fight."),
    characters.length > 0 && el("ul.characters", {}, characters.map(row)),
  );
}

/** If the party has changed meanwhile, the sheet says what to, and a second Save then goes through. */
export function characterSheet(name, party, changed) {
  const { hp, max_hp, player, stats, bonus } = party.characters.find((each) => each.name === name);
  let { version } = party;
  async function save(fields) {
    if (!fields.hp.value) throw new Error("Give the HP.");
    try {
      await askOnce("party", { version, hp: { [name]: Number(fields.hp.value) } });
    } catch (error) {
      if (error.status !== STALE) throw error;
      const now = (await askOnce("home")).party;
      version = now.version;
      const found = now.characters.find((each) => each.name === name);
      throw new Error(`${error.message}. ${found ? `${name} now has ${found.hp} HP. Save again to change that.` : ""}`);
    } finally {
      await changed();
    }
  }
  openSheet(
    name,
    sheetForm(
      save,
      stepper(`HP, of ${max_hp}`, "hp", hp),
      el("button.main", {}, "Save"),
      el("p.note", {}, `${capital(stats)}. Grapples at ${signed(bonus)}.`),
      learnedOf(player, "p.note", true),
    ),
  );
}
