// A fighter who comes into a fight that has begun: one of the party, a saved one, a monster or a stat line.

import { askOnce } from "./api.js";
import { button, el, field, fill, options, pause } from "./dom.js";
import { echoList } from "./echoes.js";
import { savedSheet } from "./library.js";
import { openSheet, sheetForm, sheetProblem, tryInSheet } from "./sheet.js";

const TYPING_MS = 350;
const EXAMPLE = "Oska, Mercenary 2, hp 9, STR +1";

export function joinSheet(fight, monsters) {
  const { fighters } = fight.view;
  const sides = [
    ["grabs", `Grabs ${fighters[0].name}`],
    ["helps", `Helps ${fighters[0].name}`],
  ];
  const side = el("select", { name: "side" }, options(sides));
  const join = (words, who, ally = side.value === "helps") =>
    fight.fromSheet("overrule", `Add ${words}`, [{ act: "join", ...who, ally }]);
  const saved = el("div.chips");
  askOnce("home").then(
    ({ party, library }) => {
      // The party comes in on the side that it is on already.
      const helps = !fighters.some(
        (each) => each.side === "grapplers" && party.characters.some(({ name }) => name === each.name),
      );
      const away = party.characters.filter(
        ({ name }) => !fighters.some((each) => each.name === name && each.place !== "gone"),
      );
      const chip = ({ name }) =>
        button(`${name} ${helps ? "helps" : "grabs"}`, () =>
          tryInSheet(() => join(name, { pick: { group: library.party, name } }, helps)),
        );
      const fromSaved = (group, [name]) => join(name, { pick: { group, name } });
      const title = () => sides.find(([value]) => value === side.value)[1];
      fill(
        saved,
        away.map(chip),
        library.groups.length > 0 && button("Saved…", () => savedSheet(title(), library, fromSaved, false)),
      );
    },
    () => {},
  );
  openSheet("Add a fighter", [field("Side", side), saved, typedJoiner(fight, monsters, join)]);
}

function typedJoiner(fight, monsters, join) {
  const line = el("input", { name: "line", list: "monsters", autocomplete: "off", placeholder: EXAMPLE });
  const [read, add] = [el("div.reading"), el("button.main", {}, "Add")];
  let shown = null; // the stat line whose reading is on show
  let classic = false;
  /** Whether the GM has anything to look at. */
  async function check() {
    const asked = line.value;
    const { fighters, skipped } = await askOnce(`${fight.path}/joiner`, { line: asked, classic }).catch((error) => {
      fill(read, error.details.scores && button("Read the scores by the classic table", readScores));
      throw error;
    });
    if (asked !== line.value) return true;
    shown = asked;
    sheetProblem("");
    fill(
      read,
      echoList(fighters),
      skipped.map((text) => el("p.doubt", {}, `Skipped ${text}`)),
    );
    const doubtful = skipped.length > 0 || fighters.some(({ ignored }) => ignored.length);
    add.textContent = doubtful ? "Add anyway" : "Add";
    return doubtful;
  }
  function readScores() {
    classic = true;
    check().catch((error) => sheetProblem(error.message));
  }
  line.oninput = async () => {
    const typed = line.value;
    await pause(TYPING_MS);
    if (typed === line.value) await check().catch(() => {}); // a line half typed is no fault yet
  };
  async function submit() {
    if (shown !== line.value && (await check())) throw new Error("Part of that line was ignored. Check it, then add.");
    await join(line.value, { line: line.value, classic });
  }
  const known = el("datalist", { id: "monsters" }, options(monsters.map(({ name }) => [name, name])));
  return sheetForm(submit, field("A stat line, or a monster’s name", line), known, read, add);
}
