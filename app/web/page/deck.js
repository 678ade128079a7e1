// What is under the thumb: the large line, its four buttons, and a pad of dice, points or moves.

import { fightLink } from "./api.js";
import { compilingBar } from "./compiling.js";
import { showDocument } from "./documents.js";
import { button, byId, capital, el, patch } from "./dom.js";
import { runAgain } from "./home.js";
import { asksOutcome, diceLabel, dicePad, moveKey, movePad, pad, pointPad, rollText } from "./pad.js";
import { rescueButtons } from "./scene.js";
import { otherSheet, typedDice, whySheet } from "./turn_sheets.js";

export function showDeck(fight) {
  byId("deck").className = fight.view.side ?? "";
  const [label, keys] = padFor(fight);
  patch(byId("call"), call(fight));
  patch(byId("actions"), actions(fight));
  patch(byId("pad"), label, keys);
  byId("pad").setAttribute("aria-label", label.textContent);
}

/** Whether the GM can go on here, as far as this tab can tell. */
export const isLive = ({ view, blind }) => !(blind || view.ending || view.scene?.waiting);
const isDeciding = (fight) => isLive(fight) && fight.view.side && !fight.rolling;

function call(fight) {
  const { view, tip } = fight;
  const headline = (line, prompt) => [el("p.line", {}, line), el("p.prompt", {}, prompt)];
  if (fight.blind) return [el("p.line.working", {}, "Saving"), compilingBar()];
  if (view.ending) return headline(capital(view.ending.name), view.ending.reason);
  if (view.scene?.waiting) return headline(`Round ${view.scene.round} is over here`, "The rest of the scene is still in it.");
  if (!isDeciding(fight)) {
    const [roll] = fight.rolls;
    // The terminal's ways to answer are no use where there are keys.
    const asked = view.prompt.replace(/ Give the (die|dice), or yes or no\.$/, "");
    return [el("p.line", {}, capital(roll.title)), rollText(roll) ? el("p.prompt", {}, rollText(roll)) : el("p", {}, asked)];
  }
  return [
    el("p.prompt", {}, view.standing ?? view.prompt),
    tip ? el("p.line.advice", {}, tip.instruction) : [el("p.line.working", {}, "Thinking"), compilingBar()],
    tip?.outcome && tip.moves.length > 1 && el("p", {}, `Then ${tip.outcome}`),
    tip?.does && el("p.read.does", {}, tip.does),
    tip?.read && el("p.read", {}, tip.read),
    tip && el("p.note.basis", {}, tip.basis, tip.depends && ` ${tip.depends}`),
  ];
}

function actions(fight) {
  const { view, tip } = fight;
  // Not `disabled`, which would drop the keyboard's place each time that advice is awaited.
  const key = (kind, name, words, able, act) =>
    el(kind, { "data-key": name, "aria-disabled": !able && "true", onclick: () => able && act() }, words);
  const undo = key("button.repeats", "undo", "Undo", view.can_undo || fight.busy, () => fight.undo());
  const next = view.scene?.next;
  if (next && (view.ending || view.scene.waiting)) {
    const go = () => (location.hash = fightLink(next.id));
    return [key("button.main.most", "do", `On to ${next.name}`, true, go), undo];
  }
  if (view.ending) {
    return [key("button.main.most", "do", "Review the fight", true, () => showDocument("review", { fight: fight.id })), undo];
  }
  const live = isLive(fight);
  if (!view.side || fight.rolling) {
    const outcomes = asksOutcome(fight.rolls[0]);
    return [
      key("button.more", "roll", "Roll for me", live, () => fight.move("Roll for me", { act: "dice" })),
      key("button", "other", "Type", live && !fight.busy && !outcomes, () => typedDice(fight)),
      undo,
    ];
  }
  const doIt = () => fight.move(tip.instruction, { act: "move", moves: tip.moves });
  return [
    key("button.main", "do", "Do it", live && tip && !fight.busy, doIt),
    key("button", "other", "Other", live, () => otherSheet(fight)),
    key("button", "why", "Why", live && tip, () => whySheet(fight)),
    undo,
  ];
}

function padFor(fight) {
  const { view } = fight;
  if (fight.blind || (view.scene?.waiting && !view.ending)) return pad("", "moves", []);
  if (view.ending) {
    const again = button("Run it again", () => runAgain(fight.id).catch(({ message }) => fight.tell(message)));
    return pad("To play on: Undo. To correct it: tap a line of the story", "moves", [
      rescueButtons(fight),
      again,
      el("a.button", { href: "#" }, "New fight"),
    ]);
  }
  const onMove = ({ move, words }) => fight.move(words, { act: "move", moves: [move] });
  // Dice stay up only where they can't be taken for those of a move on offer. HP seldom go on initiative.
  const skippable = view.dice_skip && (!view.by_points || (view.step === "race" && !fight.midTurn));
  if (isDeciding(fight) && !skippable) {
    if (!view.by_points) return movePad("Or tap what happens", view.choices, onMove);
    const onPoint = (point) => fight.point(point);
    return pointPad("Or tap what is spent, a point a tap", view, onPoint, moveKey(view.choices[0], onMove), fight.busy);
  }
  const [roll] = fight.rolls;
  const label = isDeciding(fight) ? `Or skip to the dice. ${roll.title}` : diceLabel(roll);
  const onDie = (die, words) => fight.die(roll, die, words);
  return dicePad(label, roll, onDie, () => typedDice(fight));
}
