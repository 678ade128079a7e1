// One fight as this tab knows it. The server's log is the truth: taps go to it one at a time, in order.
//
// A tap names the entry that it follows. When one goes in, those behind it are moved on to follow it, so only an
// entry from another tab or the terminal, or a tap that no longer fits, keeps one out. Then the GM is told which.

import { ask, askOnce, fightPath, Refusal, STALE } from "./api.js";
import { pause } from "./dom.js";
import { load, store } from "./stored.js";

const FOLLOW_MS = 1500;
const PATIENCE_MS = 1500;
const MOVED_ON = "the fight had already moved on";

const fights = new Map(); // they go on sending when the GM turns to another

export function runningFight(id) {
  if (!fights.has(id)) fights.set(id, new RunningFight(id));
  return fights.get(id);
}

/** By fight: the taps that are not in its log yet. They outlive the tab, and whichever tab is next opened sends them. */
const waitingTaps = () => load("taps") ?? {};

export function sendWaitingTaps() {
  for (const id of Object.keys(waitingTaps())) runningFight(id).resume();
}

/** The kinds of tap are "die", "move", "undo" (or redo), "mend", "settings" and "overrule". */
class RunningFight {
  view = null;
  tip = null; // the advice, where the GM has to move for the NPCs
  reason = null; // for the AI's last move
  thrown = []; // the real dice so far, of a roll that takes several
  problem = "";
  #taps; // the first is on its way
  #watchers = new Map(); // by a tap's id: the sheet that waits to hear of it
  #explained = null; // the headline that `reason` is for
  #sending = false;
  #onChange = null;

  constructor(id) {
    this.id = id;
    this.path = fightPath(id);
    this.#taps = waitingTaps()[id] ?? [];
  }

  /** `onChange` is called whenever there is something new to show. */
  async open(onChange) {
    const mine = (this.#onChange = () => onChange());
    if (this.view) mine();
    const view = await ask(this.path, null, () => this.#onChange === mine);
    if (!this.#sending) {
      this.view = null; // a fight that was deleted may have left its name to this one
      this.#show(view);
    }
    this.#send();
    this.#follow(() => this.#onChange === mine);
  }

  /** Send what an earlier tab left waiting, though the fight is not on screen. */
  async resume() {
    const view = await ask(this.path).catch(() => null);
    this.view ??= view;
    if (this.view) this.#send();
  }

  close() {
    this.#onChange = null;
  }

  /** Take up what another tab or the terminal has entered. */
  async look() {
    const view = await ask(this.path, null, () => this.#onChange);
    if (!this.#sending) this.#show(view);
  }

  async #follow(wanted) {
    for (await pause(FOLLOW_MS); wanted(); await pause(FOLLOW_MS)) {
      if (!document.hidden && !this.busy) await this.look().catch((error) => wanted() && this.tell(error.message));
    }
  }

  get busy() {
    return this.#taps.length > 0;
  }

  /** The taps that are not in the log yet, in words. */
  get queued() {
    return this.#taps.map(({ words }) => words);
  }

  /** Whether a tap on its way ends what is on screen, so that only the server knows what comes next. */
  get blind() {
    return this.#has("move", "undo", "mend", "settings") || (this.#has("die") && !this.rolls.length);
  }

  /** Whether dice are on their way, so that the decision before them has been passed by. */
  get rolling() {
    return this.#has("die");
  }

  /** Whether the GM can go on here, as far as this tab can tell. */
  get live() {
    return !(this.blind || this.view.ending || this.view.scene?.waiting);
  }

  get deciding() {
    return this.live && Boolean(this.view.side) && !this.rolling;
  }

  /** Whether it is for the NPCs to decide, and the AI has not moved for them. */
  get advising() {
    return this.deciding && this.view.npcs_turn;
  }

  get nextThrow() {
    return this.view.throws?.[this.thrown.length];
  }

  /** The rolls still to be tapped in, so that the pad moves on without waiting for the server. */
  get rolls() {
    return this.view.rolls.slice(this.#taps.filter(({ kind }) => kind === "die").length);
  }

  #has(...kinds) {
    return this.#taps.some(({ kind }) => kinds.includes(kind));
  }

  /** At a decision, a die says that nobody acts. */
  die({ who, name, title }, die, words = die) {
    const acts = [...(this.deciding ? [{ act: "skip" }] : []), { act: "dice", dice: [die] }];
    this.#add({ kind: "die", words: `${title} ${words}`, acts, who, name });
  }

  /** A miss leaves out the throw after it. The roll is entered once it is whole. */
  throw(sum) {
    const { hits_on } = this.nextThrow ?? {};
    this.thrown.push(sum, ...(sum < hits_on ? [0] : []));
    if (this.nextThrow) this.#onChange?.();
    else this.move(`Dice ${this.thrown.join(" ")}`, { act: "throw", dice: this.thrown.splice(0) });
  }

  move(words, ...acts) {
    this.#add({ kind: "move", words, acts });
  }

  /** A tap that has not been sent is simply taken out of the queue. */
  undo() {
    if (this.thrown.splice(0).length) this.#onChange?.();
    else if (this.#taps.length > 1 && this.#taps.at(-1).kind !== "undo") this.#keep(this.#taps.slice(0, -1));
    else this.#add({ kind: "undo", words: "Undo", acts: [{ act: "undo" }] });
  }

  redo() {
    this.#add({ kind: "undo", words: "Redo", acts: [{ act: "redo" }] });
  }

  /**
   * A tap from a sheet, which was opened at entry `number`. The promise gives the view after it, or fails with the
   * cause of a refusal. If the server is slow it gives null, so that the sheet can close and the tap wait in the queue.
   */
  fromSheet(kind, words, acts, number = this.view.number) {
    return new Promise((resolve, reject) => {
      const id = this.#add({ kind, words, acts, number });
      this.#watchers.set(id, { resolve, reject });
      pause(PATIENCE_MS).then(() => this.#watchers.delete(id) && resolve(null));
    });
  }

  why(at = null) {
    return askOnce(`${this.path}/advice?why=true${at === null ? "" : `&at=${at}`}`);
  }

  /** The fight as it stood just before a line of the story. */
  before(at) {
    return askOnce(`${this.path}?at=${at}`);
  }

  #add(tap) {
    const id = Math.random().toString(36).slice(2);
    this.problem = "";
    this.#keep([...this.#taps, { id, number: this.view.number, ...tap }]);
    this.#send();
    return id;
  }

  #keep(taps) {
    const { [this.id]: _, ...others } = waitingTaps();
    store("taps", taps.length ? { ...others, [this.id]: taps } : others);
    this.#taps = taps;
    this.#onChange?.();
  }

  async #send() {
    if (this.#sending) return;
    this.#sending = true;
    while (this.busy) {
      const [tap, before] = [this.#taps[0], this.view];
      try {
        const view = await ask(this.path, { number: tap.number, acts: tap.acts, tap: tap.id });
        const behind = this.#taps.slice(1);
        const dice = behind.filter(({ kind }) => kind === "die");
        const unfit = behind.filter((next) => !follows(next, dice.indexOf(next), tap, before, view));
        const movedOn = (next) => (next.number === tap.number ? { ...next, number: view.number } : next);
        this.#taps = behind.filter((next) => !unfit.includes(next)).map(movedOn);
        this.#show(view);
        this.#heard(tap)?.resolve(view);
        if (view.interrupted) this.#refuse([tap], "the AI acted first");
        this.#refuse(unfit, "the fight went another way");
      } catch (error) {
        const stale = error.status === STALE;
        if (stale) this.#show(await ask(this.path).catch(() => this.view));
        // A die is for the roll after the one before it, so it falls with that one.
        const falls = (next) => next === tap || (stale ? next.number <= tap.number : bothDice(next, tap));
        const fallen = this.#taps.filter(falls);
        this.#taps = this.#taps.filter((next) => !falls(next));
        this.#refuse(stale && sentByAnotherTab(this.id, tap) ? [] : fallen, stale ? MOVED_ON : error.message);
      }
      this.#keep(this.#taps);
    }
    this.#sending = false;
  }

  #heard({ id }) {
    const watcher = this.#watchers.get(id);
    this.#watchers.delete(id);
    return watcher;
  }

  #refuse(taps, cause) {
    const unheard = [];
    for (const tap of taps) {
      const watcher = this.#heard(tap);
      if (watcher) watcher.reject(new Refusal(0, cause));
      else unheard.push(tap.words);
    }
    if (unheard.length) this.tell(`${this.problem} Not entered: ${unheard.join("; ")} (${cause}).`.trim());
  }

  #show(view) {
    if (view.number < this.view?.number || JSON.stringify(view) === JSON.stringify(this.view)) return;
    const moved = view.number !== this.view?.number;
    if (JSON.stringify(view.headline) !== this.#explained) this.reason = this.#explained = null;
    this.view = view;
    if (moved) [this.tip, this.thrown] = [null, []];
    this.#onChange?.();
    if (moved && this.#onChange) this.#explain().catch((error) => this.tell(error.message));
  }

  /** Fetch what the headline needs. Advice to the players is worked out only when it is asked for. */
  async #explain() {
    const { number, headline, npcs_turn, ending } = this.view;
    const current = () => this.view?.number === number;
    if (npcs_turn) {
      const tip = await ask(`${this.path}/advice?why=true`, null, current).catch((error) => {
        if (current()) throw error;
      });
      if (current() && tip?.number === number) this.tip = tip;
    } else if (headline && !ending && this.#explained !== JSON.stringify(headline)) {
      this.#explained = JSON.stringify(headline);
      const reason = await ask(`${this.path}/advice?at=${headline.at}`).catch(() => null);
      if (this.#explained === JSON.stringify(headline)) this.reason = reason;
    }
    this.#onChange?.();
  }

  tell(text) {
    this.problem = text;
    this.#onChange?.();
  }
}

/** Two tabs may both have found it waiting. The one that sends it takes it out of the browser's store. */
const sentByAnotherTab = (fight, { id }) =>
  load("taps") !== null && !waitingTaps()[fight]?.some((tap) => tap.id === id);

const bothDice = (...taps) => taps.every(({ kind }) => kind === "die");

/** Whether `next` still means what the GM meant, now that `tap` has taken the fight from `before` to `view`. */
function follows(next, diceAhead, tap, before, view) {
  if (next.kind === "mend") return tap.kind === "overrule";
  if (next.kind === "die") {
    const roll = view.rolls[diceAhead];
    return (
      roll?.who === next.who &&
      roll.name === next.name &&
      (!view.side || (tap.kind === "overrule" && view.step === before.step))
    );
  }
  return next.kind !== "move" || (tap.kind === "overrule" && view.step === before.step && view.side === before.side);
}
