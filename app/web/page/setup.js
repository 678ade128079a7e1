// The form for a new fight: who is grabbed, by whom, the story, Start. The server reads it after every change.

import { ask, askOnce, fightLink, fightPath } from "./api.js";
import { showDocument } from "./documents.js";
import { button, byId, capital, el, fill, options, pause, show } from "./dom.js";
import { clearFighters, draft, emptyLineUp, forgetAbsent, saveDraft, setChange } from "./draft.js";
import { saveLineUpSheet } from "./library.js";
import { clearOdds, showOdds } from "./odds.js";
import { buildRoles, showRoles } from "./roles.js";
import { readSettings, settingsFields } from "./settings.js";
import { showSwitches } from "./switches.js";

const TYPING_MS = 350;

const form = byId("line-up");
const fields = form.elements;
let home = null;
let scene = []; // those whom its finished fights have set free, each with where to pick him from
let reading = null;
let edits = 0;

/** `beside` names the fight whose scene the new one will join. */
export async function showSetup(beside) {
  const other = beside && (await ask(fightPath(beside)));
  const grapples = other ? (other.scene?.grapples ?? [{ id: beside, free: other.free }]) : [];
  scene = grapples.flatMap(({ id, free }) => free.map((name) => [{ fight: id }, name]));
  if (beside !== draft.beside) clearFighters(); // they are in that scene, or were meant for it
  draft.beside = beside;
  byId("new-title").textContent = beside ? "New grapple" : "New fight";
  byId("back").href = beside ? fightLink(beside) : "#";
  show(byId("set-aside"));
  clearOdds();
  await reload();
}

/** Set up a fight in this one's scene, in which its target is grabbed again. */
export function grabAgain({ id, fighters }) {
  clearFighters();
  draft.line_up.picks = [{ role: "target", fight: id, name: fighters[0].name }];
  draft.beside = id;
  location.hash = `${fightLink(id)}/new`;
}

async function reload() {
  home = await ask("home");
  if (!home.scenarios.some(({ name }) => name === draft.line_up.scenario)) draft.line_up.scenario = "";
  await build();
}

function build() {
  const group = (label, scenarios) =>
    scenarios.length > 0 &&
    el(
      "optgroup",
      { label },
      options(
        scenarios.map(({ name, title }) => [name, title]),
        draft.line_up.scenario,
      ),
    );
  const among = (names) => home.scenarios.filter(({ name }) => names.includes(name));
  const [saved, systems] = [among(home.library.line_ups), among(home.systems)];
  fill(
    fields.scenario,
    el("option", { value: "" }, "Start from…"),
    group("Your line-ups", saved),
    group(
      "Other rules",
      systems.map(({ name }) => ({ name, title: `${capital(name)} rules` })),
    ),
    group(
      "Examples",
      home.scenarios.filter((each) => !saved.includes(each) && !systems.includes(each)),
    ),
  );
  buildRoles({ home, scene, changed, reload });
  fill(byId("settings"), settingsFields(home.agents, draft.settings));
  return changed();
}

/** What is picked is shown as it was saved. What the form had is set aside, and can be put back. */
function startFrom(scenario) {
  const before = draft.line_up;
  const putBack = () => {
    draft.line_up = before;
    show(byId("set-aside"));
    build();
  };
  const hadAny = JSON.stringify(before) !== JSON.stringify(emptyLineUp(before.scenario));
  show(
    byId("set-aside"),
    hadAny && [el("span", {}, "What you had entered is set aside."), button("Put it back", putBack)],
  );
  draft.line_up = emptyLineUp(scenario);
  build();
}

async function changed(delay = 0) {
  saveDraft();
  const mine = ++edits;
  const wanted = () => mine === edits && location.hash.includes("/");
  const asked = JSON.parse(JSON.stringify(draft.line_up));
  form.setAttribute("aria-busy", true);
  await pause(delay);
  if (!wanted()) return;
  // A line-up that isn't whole is refused along with what could be read of it.
  const found = await ask("line-up", asked, wanted).catch(({ message, details }) => ({ ...details, error: message }));
  if (!wanted()) return;
  reading = found;
  if (found.fighters) {
    if (!Object.keys(found.problems).length) forgetAbsent(found.fighters);
    showRoles(found);
    showSwitches(home, found, changed);
  }
  showTools(asked);
  showFooter();
  if (found.error || down()) clearOdds();
  else showOdds(asked, found.documents, wanted);
  form.setAttribute("aria-busy", false);
}

function showTools(line_up) {
  const printed = ["card", "report"].filter((kind) => reading.documents?.includes(kind));
  fill(
    byId("line-up-tools"),
    !reading.error && [
      button("Save this line-up", () => saveLineUpSheet(line_up, reading.title, reload)),
      printed.map((kind) => button(capital(kind), () => showDocument(kind, { line_up }))),
    ],
    button("Clear the form", () => startFrom("")),
  );
  // Whatever keeps the fight from starting must be in sight, with the way to mend it.
  if (!reading.fighters || reading.problems.allies || Object.keys(reading.refused).length) byId("more").open = true;
}

const ignored = () => reading?.ignored?.join(" ") ?? "";
const down = () => reading.fighters?.find(({ hp }) => !hp);

function showFooter() {
  const { error, missing, problems } = reading;
  const faulty = problems?.target ? "Check who is grabbed" : problems?.grapplers && "Check who grabs";
  const isDown = down() && `${down().name} is down. Tap the HP to set them, or rest the party.`;
  byId("line-up-problem").textContent = error ? (missing || faulty ? "" : capital(error)) : isDown || "";
  show(byId("ignored"), !error && ignored());
  const start = ignored() ? "Start anyway" : draft.beside ? "Add it to the scene" : "Start";
  byId("start").textContent = missing ? capital(error) : faulty || start;
  byId("start").disabled = Boolean(error || isDown);
}

form.addEventListener("input", ({ target: { name, value, placeholder, type } }) => {
  if (name === "scenario") return startFrom(value);
  if (name.includes(".")) setChange(name, value.trim() || (placeholder && "none"));
  else if (["ai", "dice", "strength"].includes(name)) draft.settings = readSettings(fields);
  else draft.line_up[name] = value;
  changed(type.startsWith("text") ? TYPING_MS : 0);
});

// Enter in a box is no wish to start.
form.addEventListener("submit", (event) => event.preventDefault());

async function start() {
  const seen = ignored();
  if (form.getAttribute("aria-busy") === "true") await changed();
  if (reading.error || (ignored() && ignored() !== seen)) return; // the GM has yet to see that
  // Never sent twice, since each would be a new fight.
  const { id } = await askOnce("fights", {
    line_up: draft.line_up,
    settings: readSettings(fields),
    beside: draft.beside || null,
  });
  draft.line_up.hp = {};
  setChange("encounter.start", "");
  if (draft.beside) clearFighters();
  saveDraft();
  location.hash = fightLink(id);
}

byId("start").addEventListener("click", async ({ target }) => {
  if (target.classList.contains("working")) return;
  target.classList.add("working");
  await start().catch((error) => (byId("line-up-problem").textContent = capital(error.message)));
  target.classList.remove("working");
});

document.addEventListener("visibilitychange", () => {
  if (!document.hidden && !byId("setup").hidden) reload().catch(() => {});
});
