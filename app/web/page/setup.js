// The form for a new fight: what is at stake, the house rules, and Start. The server reads it after every change.

import { ask, askOnce, fightLink } from "./api.js";
import { showDocument } from "./documents.js";
import { button, byId, capital, el, field, fill, options, pause, show } from "./dom.js";
import { clearFighters, draft, lineUp, saveDraft } from "./draft.js";
import { saveLineUpSheet } from "./library.js";
import { clearOdds, showOdds } from "./odds.js";
import { buildRoles, showRoles } from "./roles.js";
import { readSettings, settingsFields } from "./settings.js";

const TYPING_MS = 350;
const SIDES = { target: "His motive", grapplers: "The grapplers’ motive" };

const form = byId("line-up");
const fields = form.elements;
let home = null;
let beside = null; // the fight whose scene the new one will join
let reloadHome = null;
let reading = null;
let edits = 0;

export function showSetup(offered, other, reload) {
  if (other && other.id !== draft.beside) Object.assign(clearFighters(), { scenario: "" }); // they are in that fight
  [home, beside, reloadHome, draft.beside] = [offered, other, reload, other?.id];
  byId("new-title").textContent = other ? "Another grapple" : "New fight";
  const cancel = other && el("a", { href: fightLink(other.id) }, "Cancel");
  show(byId("beside"), other && [el("span", {}, `In the same scene as ${other.title}.`), cancel]);
  if (!home.scenarios.some(({ name }) => name === draft.scenario)) draft.scenario = "";
  const scenarios = [["", "From a scenario…"], ...home.scenarios.map(({ name, title }) => [name, title])];
  fill(fields.scenario, options(scenarios, draft.scenario));
  fields.carry.checked = draft.carry;
  buildRoles(home, changed);
  const [ai, ...rarer] = settingsFields(home.agents, draft.settings);
  fill(byId("players"), ai);
  fill(byId("rarer"), rarer);
  changed();
}

function changed(delay = 0) {
  saveDraft();
  return refresh(delay);
}

async function refresh(delay) {
  const mine = ++edits;
  const wanted = () => mine === edits && !byId("setup").hidden;
  const asked = lineUp();
  form.setAttribute("aria-busy", true);
  await pause(delay);
  if (!wanted()) return;
  // A line-up that isn't whole is refused along with what could be read of it.
  const found = await ask("line-up", asked, wanted).catch(({ message, details }) => ({ ...details, error: message }));
  if (!wanted()) return;
  reading = found.fighters ? found : { ...reading, error: found.error, missing: false };
  if (found.fighters) showReading(asked);
  showFooter();
  if (reading.error) clearOdds();
  else showOdds(asked, reading.documents, wanted);
  form.setAttribute("aria-busy", false);
}

function showReading(asked) {
  fields.scenario.options[0].text = draft.scenario ? "No scenario" : "From a scenario…";
  showRoles(reading);
  byId("carry").hidden = !reading.carried.length;
  byId("carry").querySelector(".note").textContent = reading.carried.join(" ");
  showStories();
  showSwitches();
  const printed = reading.documents.filter((kind) => ["card", "report"].includes(kind));
  fill(
    byId("line-up-tools"),
    !reading.error && [
      printed.map((kind) => button(capital(kind), () => showDocument(kind, { line_up: asked }))),
      button("Save this line-up", () => saveLineUpSheet(asked, reading.title, reloadHome)),
    ],
    reading.fighters.length > 0 && button("Clear the fighters", startAfresh),
  );
}

function startAfresh() {
  Object.assign(clearFighters(), { scenario: "" });
  showSetup(home, beside, reloadHome);
}

function showStories() {
  const own = { name: "", words: "The scenario’s own", help: "Its motives, as they are written" };
  const story = ({ name, words, help }) =>
    el(
      "label",
      {},
      el("input", { type: "radio", name: "story", value: name, checked: name === reading.story, "data-key": name }),
      el("b", {}, words),
      el("span.note", {}, help),
    );
  fill(byId("stories"), [...home.stories, ...(reading.own_motives ? [own] : [])].map(story));
  byId("motives").textContent = reading.stakes;
}

function showSwitches() {
  const presets = Object.keys(home.motives).map((name) => [name, capital(name)]);
  const motives = Object.entries(SIDES).map(([side, words]) => ({
    place: `motives.${side}`,
    words,
    values: [["", "From what is at stake"], ...presets],
    help: capital(reading.motives[side].replace(/^[^(]*\(|\)$/g, "")),
  }));
  const controls = [...reading.controls, ...motives];
  // Boxes are left in place while one is typed in.
  if (!byId("switches").contains(document.activeElement) || document.activeElement.tagName !== "INPUT") {
    fill(byId("switches"), controls.map(control));
  }
  const words = ({ place, words, values, empty }) => {
    const value = draft.changes[place];
    return `${words}: ${values.find(([each]) => each === value)?.[1] ?? (value === "none" ? empty : value)}`;
  };
  const kept = controls.filter(({ place }) => place in draft.changes).map(words);
  const unused = reading.unused.length > 0 && ` Not in these rules: ${reading.unused.join(", ")}.`;
  const reset = button("Reset", () => {
    draft.changes = draft.changes.story ? { story: draft.changes.story } : {};
    changed();
  });
  const said = el("span", {}, kept.length > 0 && `You changed: ${kept.join("; ")}.`, unused);
  show(byId("changed"), said.textContent && [said, reset]);
}

function control({ place, words, help, values, empty }) {
  const value = draft.changes[place] ?? reading.switches[place] ?? "";
  const common = { name: place, "data-key": place };
  const number = { inputmode: "numeric", autocomplete: "off", placeholder: empty, value: value === "none" ? "" : value };
  const box = values.length ? el("select", common, options(values, value)) : el("input", { ...common, ...number });
  return field(words, box, help);
}

const ignored = () => reading?.ignored?.join(" ") ?? "";

function showFooter() {
  const { error, missing } = reading;
  byId("line-up-problem").textContent = error && !missing ? capital(error) : "";
  show(byId("ignored"), !error && ignored());
  const start = ignored() ? "Start anyway" : beside ? "Add it to the scene" : "Start the fight";
  byId("start").textContent = missing ? capital(error) : start;
  byId("start").disabled = Boolean(error);
}

function setChange(place, value, canBeEmpty) {
  const { [place]: _, ...rest } = draft.changes;
  draft.changes = value.trim() || canBeEmpty ? { ...rest, [place]: value.trim() || "none" } : rest;
}

form.addEventListener("input", ({ target: { name, value, checked, placeholder, type } }) => {
  if (name === "story") for (const side of Object.keys(SIDES)) setChange(`motives.${side}`, "");
  if (name === "story" || name.includes(".")) setChange(name, value, Boolean(placeholder));
  else if (name === "carry") Object.assign(draft, { carry: checked, hp: {} });
  else if (["ai", "dice", "strength"].includes(name)) draft.settings = readSettings(fields);
  else draft[name] = value;
  changed(type.startsWith("text") ? TYPING_MS : 0);
});

// Enter in a box is no wish to start.
form.addEventListener("submit", (event) => event.preventDefault());

async function start() {
  const seen = ignored();
  if (form.getAttribute("aria-busy") === "true") await refresh(0);
  if (reading.error || (ignored() && ignored() !== seen)) return; // the GM has yet to see that
  // Never sent twice, since each would be a new fight.
  const { id } = await askOnce("fights", { line_up: lineUp(), settings: readSettings(fields), beside: beside?.id });
  draft.hp = {};
  saveDraft();
  location.hash = fightLink(id);
}

byId("start").addEventListener("click", async ({ target }) => {
  if (target.classList.contains("working")) return;
  target.classList.add("working");
  await start().catch((error) => (byId("line-up-problem").textContent = capital(error.message)));
  target.classList.remove("working");
});
