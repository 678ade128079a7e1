// One fight as this tab knows it. The server's log is the truth: entries go to it one at a time, in order.

import { ask, askOnce, Refusal } from "./api.js";
import { pause } from "./dom.js";

const FOLLOW_MS = 1500;
const SOLVING_MS = 600;
const STALE = 409;
// Not "nothing was entered": an entry whose answer was lost on the way is refused like this when it is sent again.
const MOVED_ON = "The fight had already moved on. Check it before you enter that again.";

export class RunningFight {
  view = null;
  tip = null;
  paying = false; // whether this tab has begun a turn of points that is still open
  #queue = []; // the first is on its way
  #closed = false;

  /** `onChange` is called whenever there is something new to show, and `onProblem` with a refusal's words. */
  constructor(id, onChange, onProblem) {
    this.id = id;
    this.path = `fights/${encodeURIComponent(id)}`;
    this.onChange = onChange;
    this.onProblem = onProblem;
  }

  async open() {
    await this.look();
    this.#follow();
  }

  close() {
    this.#closed = true;
  }

  /** Take up what another tab or the terminal has entered, and any better advice. */
  async look() {
    this.#show(await ask(this.path, null, () => !this.#closed));
    if (this.tip?.provisional) await this.#advise();
  }

  async #follow() {
    while (!this.#closed) {
      await pause(this.tip?.provisional ? SOLVING_MS : FOLLOW_MS);
      if (!this.#closed && !document.hidden && !this.busy) await this.look().catch((error) => this.#tell(error));
    }
  }

  get busy() {
    return this.#queue.length > 0;
  }

  /** The rolls still to be tapped in, so that the pad moves on without waiting for the server. */
  get rolls() {
    return this.view.rolls.slice(this.#queue.filter((entry) => entry.isDie).length);
  }

  enter(...acts) {
    return this.enterAfter(this.view.number, ...acts);
  }

  /** Make one entry of these acts, unless there has been any since entry `number`, which the GM was looking at. */
  enterAfter(number, ...acts) {
    return this.#add({ acts, fits: (view) => view.number === number });
  }

  /** A die may be tapped while the one before is on its way, and counts if its roll is then the one wanted. */
  die(roll, die) {
    const fits = ({ rolls: [next] }) => next?.who === roll.who && next.name === roll.name;
    return this.#add({ acts: [{ act: "dice", dice: [die] }], fits, isDie: true });
  }

  /** So may a point, and it counts if the same turn is still open. */
  point(move) {
    const { step, side } = this.view;
    this.paying = true;
    const fits = (view) => view.step === step && view.side === side && view.choices.some((each) => each.move === move);
    return this.#add({ acts: [{ act: "move", moves: [move], done: false }], fits });
  }

  why() {
    return askOnce(`${this.path}/advice?why=true`);
  }

  #add(entry) {
    return new Promise((resolve, reject) => {
      this.#queue.push({ ...entry, resolve, reject });
      if (this.#queue.length === 1) this.#send();
      this.onChange();
    });
  }

  async #send() {
    while (this.busy) {
      const { acts, fits, resolve } = this.#queue[0];
      try {
        if (!fits(this.view)) throw new Refusal(STALE);
        const view = await ask(this.path, { number: this.view.number, acts });
        this.#queue.shift();
        this.#show(view);
        resolve();
      } catch (error) {
        if (error.status === STALE) {
          error.message = MOVED_ON;
          await this.look().catch((failure) => this.#tell(failure));
        }
        for (const { reject } of this.#queue.splice(0)) reject(error);
      }
      if (!this.#closed) this.onChange();
    }
  }

  #show(view) {
    if (this.#closed || (this.view && view.number <= this.view.number)) return;
    this.paying &&= view.step === this.view.step;
    [this.view, this.tip] = [view, null];
    this.onChange();
    if (view.side) this.#advise().catch((error) => this.#tell(error));
  }

  async #advise() {
    const { number } = this.view;
    const current = () => !this.#closed && this.view.number === number;
    const tip = await ask(`${this.path}/advice`, null, current).catch((error) => {
      if (current()) throw error;
    });
    if (!current() || tip?.number !== number || JSON.stringify(tip) === JSON.stringify(this.tip)) return;
    this.tip = tip;
    this.onChange();
  }

  #tell(error) {
    if (!this.#closed) this.onProblem(error.message);
  }
}
