// The story and the start of a new fight, and under More its rounds, motives and house rules.

import { button, byId, capital, el, field, fill, options, patch, show } from "./dom.js";
import { draft, setChange } from "./draft.js";

const START = "encounter.start";
const SIDES = { target: "The target’s motive", grapplers: "The grapplers’ motive" };

export function showSwitches(home, reading, changed) {
  const chip =
    (place, chosen) =>
    ([value, words]) => {
      const onclick = () => changed(setChange(place, value));
      return button(words, onclick, { "aria-pressed": String(value === chosen), "data-key": value });
    };
  const stories = [
    ...home.stories.map(({ name, words }) => [name, words]),
    ...(reading.own_motives ? [["", "As written"]] : []),
  ];
  patch(byId("stories"), stories.map(chip("story", reading.story)));
  byId("motives").textContent = reading.stakes;
  const start = reading.controls.find(({ place }) => place === START);
  byId("starts").hidden = !start;
  patch(byId("starts").lastElementChild, start?.values.map(chip(START, reading.switches[START])));

  const presets = Object.keys(home.motives).map((name) => [name, capital(name)]);
  const motives = Object.entries(SIDES).map(([side, words]) => ({
    place: `motives.${side}`,
    words,
    values: [["", "From the story"], ...presets],
    help: capital(reading.motives[side].replace(/^[^(]*\(|\)$/g, "")),
  }));
  const controls = [...reading.controls.filter((each) => each !== start), ...motives];
  // Boxes are left in place while one is typed in.
  if (!byId("switches").contains(document.activeElement) || document.activeElement.tagName !== "INPUT") {
    fill(
      byId("switches"),
      controls.map((each) => control(each, reading)),
    );
  }
  showChanges(controls, reading, changed);
}

function control({ place, words, help, values, empty }, { switches }) {
  const value = draft.line_up.changes[place] ?? switches[place] ?? "";
  const common = { name: place, "data-key": place };
  const number = {
    inputmode: "numeric",
    autocomplete: "off",
    placeholder: empty,
    value: value === "none" ? "" : value,
  };
  const box = values.length ? el("select", common, options(values, value)) : el("input", { ...common, ...number });
  return field(words, box, help);
}

/** So that nothing under More is in force unseen. */
function showChanges(controls, { unused, fighters, forms }, changed) {
  const { changes } = draft.line_up;
  const words = ({ place, words, values, empty }) => {
    const value = changes[place];
    return `${words}: ${values.find(([each]) => each === value)?.[1] ?? (value === "none" ? empty : value)}`;
  };
  const kept = controls.filter(({ place }) => place in changes).map(words);
  function reset() {
    for (const place of Object.keys(changes))
      if (place !== "story" && !(place === START && !forms)) setChange(place, "");
    changed();
  }
  const others = unused.length > 0 && ` Not in these rules: ${unused.join(", ")}.`;
  const said = el("span", {}, kept.length > 0 && `You changed: ${kept.join("; ")}.`, others);
  show(byId("changed"), said.textContent && [said, button("Reset", reset)]);
  const allies = (forms?.allies?.tables ?? fighters.filter(({ role }) => role === "allies")).map(({ name }) => name);
  byId("more").firstElementChild.textContent = allies.length
    ? `More: with ${allies.join(", ")} to help`
    : "More: allies, rounds, house rules";
}
