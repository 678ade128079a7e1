// The card, the report and the review. The sheet may be closed meanwhile: the work goes on, and its answer is kept.

import { slowly } from "./api.js";
import { capital, el, patch, progress } from "./dom.js";
import { fillSheet, openSheet, sheetProblem } from "./sheet.js";

const WAITS = {
  waiting: "Waiting for the solver to be ready.",
  working: "Working it out. You can close this and play on: it will be here when you come back.",
};

/** `about` is {fight} or {line_up}. */
export async function showDocument(kind, about, side = "grapplers") {
  const sides = kind === "card" && ["grapplers", "target"].map((each) => sideButton(about, each, each === side));
  const status = el("div", {}, progress(WAITS.working, null));
  const wanted = openSheet(capital(kind), [sides && el("div.tools", {}, sides), status], { wide: true });
  try {
    const waiting = (state, share) => patch(status, progress(WAITS[state], share));
    const found = await slowly(kind, { ...about, side }, wanted, waiting);
    if (found) fillSheet(kind === "review" ? review(found) : printed(kind, found.url, sides));
  } catch (error) {
    status.remove();
    if (wanted()) sheetProblem(error.message);
  }
}

function sideButton(about, side, shown) {
  const onclick = () => showDocument("card", about, side);
  return el("button", { onclick, "aria-pressed": String(shown), "data-key": side }, capital(side));
}

function printed(kind, url, tools) {
  const link = el("a", { href: url, target: "_blank", rel: "noopener" }, "Print");
  return [el("div.tools", {}, tools, link), el("iframe", { src: url, title: capital(kind), sandbox: true })];
}

function review({ headline, decisions, account, notes }) {
  const cells = (label, ...rest) => [el("th", { scope: "row" }, label), rest.map((cell) => el("td", {}, cell))];
  const heads = ["Worth, in HP", "Target", "Grapplers"].map((head) => el("th", { scope: "col" }, head));
  return el(
    "article.review",
    {},
    headline.map((line) => el("p", {}, line)),
    el(
      "table",
      {},
      el("tr", {}, heads),
      account.map((row) => el("tr", {}, cells(...row))),
    ),
    decisions.length > 0 && [el("h3", {}, "Decisions"), el("ol", {}, decisions.map(decision))],
    notes.map((note) => el("p.note", {}, note)),
  );
}

function decision({ round, side, played, better, given_away }) {
  return el(
    better ? "li.slip" : "li",
    {},
    el("span.note", {}, `Round ${round} · ${side}`),
    el("b", {}, better ? `${given_away} HP given away` : "Best"),
    el("p", {}, played),
    better && el("p.note", {}, `Better: ${better}`),
  );
}
