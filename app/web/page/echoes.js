// How each fighter was read, for the GM to check at a glance.

import { capital, el, signed } from "./dom.js";

/** `tools` gives the buttons for one fighter. */
export function echoList(fighters, tools = () => null) {
  const echo = (fighter) => {
    const { name, side, player, stats, bonus, working, defaults, ignored, notes } = fighter;
    return el(
      `li.${side ?? "target"}`,
      {},
      el(
        "p.heading",
        {},
        el("b.name", {}, name),
        bonus !== null && el("b.bonus", { title: working }, signed(bonus)),
        player && el("span.note", {}, player),
      ),
      el("div", {}, tools(fighter)),
      ignored.length > 0 && el("p.doubt", {}, `Ignored: ${ignored.join("; ")}`),
      notes.map((note) => el("p.doubt", {}, capital(note))),
      el("p", {}, capital(stats)),
      defaults.length > 0 && el("p.note", {}, `Assumed: ${defaults.join(", ")}`),
    );
  };
  return el("ul.echoes", {}, fighters.map(echo));
}
