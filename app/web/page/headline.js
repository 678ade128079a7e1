// The large line: what the NPCs do, in words to read aloud, and why in one sentence.

import { compilingBar } from "./compiling.js";
import { byId, capital, el, patch } from "./dom.js";
import { turnSheet } from "./story.js";
import { adviceSheet } from "./turn_sheets.js";

export function showHeadline(fight) {
  const { view, tip, reason } = fight;
  const thinking = [el("p.line.working", {}, "Thinking"), compilingBar()];
  const ended = view.ending && [el("p.line", {}, capital(view.ending.heading)), el("p", {}, view.ending.reason)];
  const waits = view.scene?.waiting && el("p", {}, `Round ${view.scene.round} is over here, and not yet elsewhere.`);
  const advised = fight.advising && (tip ? move(tip.aloud, tip, () => adviceSheet(fight)) : thinking);
  const made = view.headline && move(view.headline.words, reason, () => turnSheet(fight, view.headline.at));
  patch(byId("headline"), ended || advised || [made, waits], fight.blind && compilingBar());
}

function move(words, reason, onclick) {
  const estimate = reason && !reason.exact && el("span.note", {}, " An estimate.");
  const why = [reason?.because, estimate, " ", el("span.link", {}, "Why")];
  return [
    el("p.line.move", {}, words),
    el(reason?.learned ? "button.because.learned" : "button.because", { "data-key": "why", onclick }, why),
  ];
}
