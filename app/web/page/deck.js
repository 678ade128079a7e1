// What is under the thumb: the question, and a pad of dice or whole turns.

import { fightLink } from "./api.js";
import { showDocument } from "./documents.js";
import { button, byId, capital, el, patch } from "./dom.js";
import { runAgain } from "./home.js";
import { asksOutcome, asRoll, dicePad, offerKey, rollText, turnPad } from "./pad.js";
import { rescueButtons } from "./scene.js";
import { grabAgain } from "./setup.js";
import { adviceSheet, otherSheet, typedDice } from "./turn_sheets.js";

const MOST_CHIPS = 3;
const PASS = { act: "move", moves: ["pass"] };

export function showDeck(fight) {
  const [choice, ask, pad] = partsOf(fight);
  byId("deck").className = fight.deciding ? fight.view.side : "";
  patch(byId("choice"), choice);
  patch(byId("ask"), ask);
  patch(byId("pad"), pad);
  byId("pad").setAttribute("aria-label", byId("ask").firstChild?.textContent ?? "");
}

const key = (name, words, act, kind = "button") => el(kind, { "data-key": name, onclick: act }, words);
const question = (title, note) => el("p", {}, el("b", {}, title), " ", note && el("span.note", {}, note));

function partsOf(fight) {
  const { view } = fight;
  if (fight.blind) return [null, el("p.working", {}, "One moment"), null];
  if (view.ending || view.scene?.waiting) return [null, null, el("div.moves", {}, afterwards(fight))];
  if (!fight.deciding) return [null, ...rolling(fight)];
  const onOffer = ({ moves, words, pass }) => fight.move(words, ...(pass ? [PASS] : []), { act: "move", moves });
  const prompt = view.standing ?? view.prompt;
  const help = fight.advising
    ? fight.tip && key("do", "Do it", () => onOffer({ moves: fight.tip.moves, words: fight.tip.aloud }), "button.main")
    : key("advice", "Advice", () => adviceSheet(fight));
  const tools = [help, key("other", "Other", () => otherSheet(fight))];
  if (!view.dice_skip) return [null, [el("p.prompt", {}, prompt), tools], turnPad(view, onOffer)];
  // Most rounds nobody acts here, and then the next die is the only tap.
  const chips = view.offers.slice(1, 1 + MOST_CHIPS).map((offer) => offerKey(offer, onOffer));
  const [roll] = fight.rolls;
  const asked = question(`If not, ${roll.title}`, rollText(roll) || "Tap how it came out");
  return [[el("p.prompt", {}, prompt), el("div.chips", {}, chips)], [asked, tools], diePad(fight, roll)];
}

const diePad = (fight, roll) =>
  dicePad(
    roll,
    (die, words) => fight.die(roll, die, words),
    () => typedDice(fight),
  );

function rolling(fight) {
  const rollForMe = key("roll", "Roll for me", () => fight.move("Roll for me", { act: "dice" }));
  const throwing = fight.nextThrow;
  if (throwing) {
    const roll = asRoll(throwing);
    return [
      [question(roll.title, roll.sum), !fight.thrown.length && rollForMe],
      dicePad(
        roll,
        (sum) => fight.throw(sum),
        () => typedDice(fight),
      ),
    ];
  }
  const [roll] = fight.rolls;
  const type = !asksOutcome(roll) && key("other", "Type", () => typedDice(fight));
  const asked = asksOutcome(roll)
    ? el("p.prompt", {}, fight.view.prompt)
    : question(capital(roll.title), rollText(roll));
  return [[asked, rollForMe, type], diePad(fight, roll)];
}

function afterwards(fight) {
  const { view } = fight;
  const next = view.scene?.next;
  const onward = next && key("do", `On to ${next.name}`, () => (location.hash = fightLink(next.id)), "button.main");
  if (!view.ending) return onward;
  const review = () => showDocument("review", { fight: fight.id });
  const name = view.fighters[0].name;
  return [
    rescueButtons(fight),
    onward || key("do", "Review the fight", review, "button.main"),
    view.free.includes(name) && button(`${name} is grabbed again`, () => grabAgain(view)),
    el(
      "div.pair",
      {},
      button("Run it again", () => runAgain(fight.id).catch(({ message }) => fight.tell(message))),
      el("a.button", { href: "#/new" }, "New fight"),
    ),
  ];
}
