// How each fighter was read, for the GM to check at a glance.

import { capital, el, signed } from "./dom.js";

/** `tools` gives the buttons for one fighter. One who was picked was checked when he was saved, and is shown briefly. */
export function echoList(fighters, tools = () => null) {
  const echo = (fighter, index) => {
    const { name, side, player, stats, bonus, working, defaults, ignored, notes, place, pick } = fighter;
    const likeLast = fighters[index - 1]?.place === place && fighters[index - 1].stats === stats;
    const typed = place && !Number.isInteger(pick) && !likeLast;
    return el(
      `li.${side ?? "target"}`,
      {},
      el(
        "p.heading",
        {},
        el("b.name", {}, name),
        " ",
        el("b.bonus", { title: working }, signed(bonus)),
        " ",
        player && el("span.note", {}, player),
      ),
      el("div", {}, tools(fighter)),
      typed && ignored.length > 0 && el("p.doubt", {}, `Ignored: ${ignored.join("; ")}`),
      !(place && likeLast) && notes.map((note) => el("p.doubt", {}, capital(note))),
      typed && el("p.note", {}, capital(stats), defaults.length > 0 && `. Assumed: ${defaults.join(", ")}`),
    );
  };
  return el("ul.echoes", {}, fighters.map(echo));
}
