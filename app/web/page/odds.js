// The odds of a line-up: of the whole fight, and of one contest.

import { slowly } from "./api.js";
import { byId, el, fill, patch, progress } from "./dom.js";

export function clearOdds() {
  for (const id of ["fight-odds", "contest-odds", "odds-line"]) fill(byId(id));
  byId("contest").hidden = true;
}

/** `documents` are the kinds that this line-up's system has. */
export function showOdds(line_up, documents, wanted) {
  async function part(kind, node, draw) {
    node.classList.add("stale");
    const waiting = (_, share) =>
      node.querySelector("table") || patch(node, progress("Working out the odds.", share));
    try {
      const odds = await slowly(kind, { line_up }, wanted, waiting);
      if (!odds) return;
      fill(node, draw(odds));
    } catch (error) {
      if (!wanted()) return;
      fill(node, el("p.doubt", {}, `No odds: ${error.message}`));
      if (kind === "fight-odds") fill(byId("odds-line"));
    }
    node.classList.remove("stale");
  }
  part("fight-odds", byId("fight-odds"), wholeFight);
  const contest = byId("contest");
  contest.hidden = !documents.includes("odds");
  contest.ontoggle = () => contest.open && !contest.hidden && part("odds", byId("contest-odds"), oneContest);
  contest.ontoggle();
}

function table(heads, results, cells) {
  const row = (each) =>
    el(
      "tr",
      {},
      el(`th.${each.result}`, { scope: "row" }, each.words),
      cells(each).map((cell) => el("td", {}, cell)),
    );
  const top = heads.map((head) => el("th", { scope: "col" }, head));
  return el("table", {}, el("tr", {}, top), results.map(row));
}

const folded = (notes) =>
  el(
    "details",
    {},
    el("summary.note", {}, "What this assumes"),
    notes.map((note) => el("p.note", {}, note)),
  );

function wholeFight({ exact, results, costs, notes }) {
  const shares = results.map(({ result, p }) => {
    const share = el(`span.${result}`);
    share.style.flexGrow = p;
    return share;
  });
  const inShort = results.map(({ result, name, percent }) => [el(`span.${result}`, {}, name, " ", percent), " "]);
  fill(byId("odds-line"), !exact && el("span", {}, "Estimate "), inShort);
  return [
    el("h3", {}, "The odds"),
    el("div.bar", { "aria-hidden": "true" }, shares),
    table(["The whole fight", exact ? "Best play" : "Estimate"], results, ({ percent }) => [el("b", {}, percent)]),
    el("p.note", {}, costs),
    folded(notes),
  ];
}

function oneContest({ exact, wont_quit, results, notes }) {
  const heads = ["One contest", exact ? "Best play" : "Estimate", "No HP spent", wont_quit];
  return [table(heads, results, (each) => [el("b", {}, each.best_play), each.no_spend, each.wont_quit]), folded(notes)];
}
