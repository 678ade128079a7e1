// The first screen: saved fights, and the form for a new one with its reading and its odds.

import { ask, askOnce, slowly } from "./api.js";
import { byId, capital, el, field, fill, options, pause, RESULTS, signed } from "./dom.js";
import { showDocument } from "./documents.js";
import { readSettings, settingsFields } from "./settings.js";

const DRAFT = "grapplewise.draft";
const TYPING_MS = 350;
const MOST_GOING = 3;

const form = byId("line-up");
const fields = form.elements;
let offered = null;
let changes = {}; // what the GM has set himself, by its place in a scenario file
let edits = 0;

const lineUp = () => ({
  scenario: fields.scenario.value,
  target: fields.target.value,
  grapplers: fields.grapplers.value,
  changes,
});

export async function showSetup() {
  const home = await ask("home");
  showSaved(home.fights);
  if (!offered) build(home);
  refresh();
}

function showSaved(fights) {
  const row = ({ id, title, standing, played }) => {
    const when = played && new Date(played * 1000).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
    const note = el("span.note", {}, capital([standing, when].filter(Boolean).join(" · ")));
    return el("li", {}, el("a", { href: `#${encodeURIComponent(id)}` }, el("b", {}, title), note));
  };
  const going = fights.filter((fight) => fight.open).slice(0, MOST_GOING);
  fill(byId("going"), going.map(row));
  fill(byId("earlier").lastElementChild, fights.filter((fight) => !going.includes(fight)).map(row));
  byId("saved").hidden = !fights.length;
  byId("earlier").hidden = fights.length === going.length;
}

function build(home) {
  offered = home;
  const draft = loadDraft();
  const scenarios = [...home.scenarios.map(({ name, title }) => [name, title]), ["", "Only my own stat lines"]];
  fill(fields.scenario, options(scenarios, draft.scenario));
  for (const side of ["target", "grapplers"]) {
    fields[side].value = draft[side] ?? "";
    const presets = Object.keys(home.motives).map((name) => [name, capital(name)]);
    fill(fields[`motives.${side}`], el("option", { value: "", hidden: true }, "Its own"), options(presets));
  }
  const [ai, ...rarer] = settingsFields(home.strengths, draft.settings ?? {});
  fill(byId("players"), ai);
  fill(byId("switches"), rarer, Object.entries(home.switches).map(switchField));
  changes = draft.changes ?? {};
  for (const [place, value] of Object.entries(changes)) {
    if (fields[place]) fields[place].value = value;
    else delete changes[place];
  }
}

function switchField([name, values]) {
  const choice = () => el("select", { name }, options(values.map((value) => [value, value])));
  const control = values.length ? choice() : el("input", { name, inputmode: "numeric", autocomplete: "off" });
  return field(capital(name.split(".")[1].replaceAll("_", " ")).replace("Hp", "HP"), control);
}

// A browser may refuse storage, and then only the draft is lost on a reload.
function loadDraft() {
  try {
    return JSON.parse(localStorage.getItem(DRAFT)) ?? {};
  } catch {
    return {};
  }
}

function saveDraft() {
  try {
    localStorage.setItem(DRAFT, JSON.stringify({ ...lineUp(), settings: readSettings(fields) }));
  } catch {}
}

async function refresh(delay = 0) {
  const mine = ++edits;
  const wanted = () => mine === edits && !byId("setup").hidden;
  const asked = lineUp();
  for (const hint of form.querySelectorAll(".optional")) hint.hidden = !asked.scenario;
  form.classList.add("stale");
  await pause(delay);
  if (!wanted()) return;
  if (!(asked.scenario || asked.target.trim() || asked.grapplers.trim())) return showProblem("");
  try {
    const reading = await ask("line-up", asked, wanted);
    if (!wanted()) return;
    showReading(reading);
    const working = () => fill(byId("odds"), el("p.working", {}, "Working out the odds."));
    const odds = await slowly("odds", { line_up: asked }, wanted, () => byId("odds").firstChild || working());
    if (odds) showOdds(odds);
  } catch (error) {
    if (wanted()) showProblem(error.message);
  }
}

function showProblem(text) {
  byId("line-up-problem").textContent = capital(text);
  fill(byId("echoes"));
  fill(byId("odds"));
  fill(byId("odds-line"));
}

function showReading({ fighters, skipped, motives, switches }) {
  byId("line-up-problem").textContent = "";
  for (const [side, words] of Object.entries(motives)) {
    const preset = Object.keys(offered.motives).find((name) => offered.motives[name] === words);
    fields[`motives.${side}`].value = preset ?? "";
    byId(`${side}-motive`).textContent = capital(words.slice(words.indexOf("(") + 1, -1));
  }
  for (const [place, value] of Object.entries(switches)) {
    if (fields[place] !== document.activeElement) fields[place].value = value;
  }
  const skips = skipped.map((line) => el("p.doubt", {}, `Skipped ${line}`));
  fill(byId("echoes"), el("h2", {}, "The fighters"), el("ul", {}, fighters.map(echo)), skips);
}

function echo({ name, stats, bonus, working, defaults, ignored, notes }, who) {
  return el(
    who ? "li.grapplers" : "li.target",
    {},
    el("b.name", {}, name),
    el("b.bonus", {}, signed(bonus)),
    el("p", {}, capital(stats)),
    el("p.note", {}, working),
    defaults.length > 0 && el("p.note", {}, `Assumed: ${defaults.join(", ")}`),
    ignored.length > 0 && el("p.doubt", {}, `Ignored: ${ignored.join("; ")}`),
    notes.map((note) => el("p.doubt", {}, capital(note))),
  );
}

function showOdds({ exact, results, notes }) {
  const shares = results.map(({ result, p }) => {
    const share = el(`span.${result}`);
    share.style.flexGrow = p;
    return share;
  });
  const heads = ["One contest", exact ? "Best play" : "Estimate", "No HP spent"];
  const rows = results.map(({ result, words, best_play, no_spend }) =>
    el(
      "tr",
      {},
      el(`th.${result}`, { scope: "row" }, words),
      el("td", {}, el("b", {}, best_play)),
      el("td", {}, no_spend),
    ),
  );
  fill(
    byId("odds"),
    el("h2", {}, "The odds"),
    el("div.bar", { "aria-hidden": "true" }, shares),
    el(
      "table",
      {},
      el(
        "tr",
        {},
        heads.map((head) => el("th", { scope: "col" }, head)),
      ),
      rows,
    ),
    notes.map((note) => el("p.note", {}, note)),
  );
  const inShort = results.map(({ result, best_play }) => [
    el(`span.${result}`, {}, RESULTS[result], " ", best_play),
    " ",
  ]);
  fill(
    byId("odds-line"),
    el("span.basis", {}, exact ? "One contest, with best play" : "One contest, estimated"),
    " ",
    inShort,
  );
  form.classList.remove("stale");
}

form.addEventListener("input", ({ target: { name, value, tagName } }) => {
  if (name === "scenario") changes = {};
  else if (name.includes(".")) changes = { ...changes, [name]: value };
  if (!value.trim()) delete changes[name];
  saveDraft();
  refresh(tagName === "SELECT" ? 0 : TYPING_MS);
});

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  byId("start").disabled = true;
  byId("start").classList.add("working");
  try {
    // Never sent twice, since each would be a new fight.
    const { id } = await askOnce("fights", { line_up: lineUp(), settings: readSettings(fields) });
    location.hash = encodeURIComponent(id);
  } catch (error) {
    byId("line-up-problem").textContent = capital(error.message);
  } finally {
    byId("start").disabled = false;
    byId("start").classList.remove("working");
  }
});

for (const button of form.querySelectorAll("[data-document]")) {
  button.addEventListener("click", () => showDocument(button.dataset.document, { line_up: lineUp() }));
}
