// The odds of a line-up: a bar that follows each change, and a sheet with the rest.

import { slowly } from "./api.js";
import { byId, el, fill, patch, progress } from "./dom.js";
import { openSheet } from "./sheet.js";

const bar = byId("odds");

export function clearOdds() {
  bar.hidden = true;
  fill(bar);
}

/** `documents` are the kinds that this line-up's system has. */
export async function showOdds(line_up, documents, wanted) {
  bar.hidden = false;
  bar.classList.add("stale");
  if (!bar.querySelector(".bar")) patch(bar, el("span.working", {}, "Working out the odds"));
  try {
    const odds = await slowly("fight-odds", { line_up }, wanted);
    if (!odds) return;
    patch(bar, inShort(odds));
    bar.onclick = () => oddsSheet(odds, documents.includes("odds") && line_up);
  } catch (error) {
    if (!wanted()) return;
    patch(bar, el("span.doubt", {}, `No odds: ${error.message}`));
    bar.onclick = null;
  }
  bar.classList.remove("stale");
}

function inShort({ exact, results }) {
  const shares = results.map(({ result, p }) => {
    const share = el(`span.${result}`);
    share.style.flexGrow = p;
    return share;
  });
  const words = results
    .filter(({ p }) => p)
    .map(({ result, name, percent }) => [el(`b.${result}`, {}, `${name} ${percent}`), " "]);
  return [
    el("span.bar", { "data-key": results.map(({ p }) => p).join() }, shares),
    el("span.shares", {}, words, !exact && el("span", {}, "An estimate")),
  ];
}

function table(heads, results, cells) {
  const row = (each) =>
    el(
      "tr",
      {},
      el("th", { scope: "row" }, each.words),
      cells(each).map((cell) => el("td", {}, cell)),
    );
  const top = heads.map((head) => el("th", { scope: "col" }, head));
  return el("table", {}, el("tr", {}, top), results.map(row));
}

const assumed = (notes) =>
  el(
    "details",
    {},
    el("summary", {}, "What this assumes"),
    notes.map((note) => el("p.note", {}, note)),
  );

function oddsSheet({ exact, results, costs, notes }, line_up) {
  const contest = el("div.column", { id: "contest-odds" }, progress("Working out the odds.", null));
  async function ontoggle() {
    const odds = await slowly("odds", { line_up }, wanted).catch((error) =>
      fill(contest, el("p.doubt", {}, error.message)),
    );
    if (odds) fill(contest, oneContest(odds));
  }
  const wanted = openSheet("The odds", [
    table(["The whole fight", exact ? "Best play" : "Estimate"], results, ({ percent }) => [el("b", {}, percent)]),
    el("p", {}, costs),
    assumed(notes),
    line_up && el("details", { ontoggle }, el("summary", {}, "The odds of one contest"), contest),
  ]);
}

function oneContest({ exact, wont_quit, results, notes }) {
  const heads = ["One contest", exact ? "Best play" : "Estimate", "No HP spent", wont_quit];
  return [
    table(heads, results, (each) => [el("b", {}, each.best_play), each.no_spend, each.wont_quit]),
    assumed(notes),
  ];
}
