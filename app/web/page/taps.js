// A double tap counts once. The server can't tell: by the second tap, a new button may be under the finger.

import { byId } from "./dom.js";

const SAME_SPOT_PX = 20;
const TOUCH_MS = 280;
const DOUBLE_CLICK_MS = 400;
const NEW_BUTTON_MS = 600; // nobody has read a new button and chosen it sooner than this
const SAID_MS = 2000;

let last = { x: 0, y: 0, time: -Infinity };
let touched = false;
let saying = null;

const wordsUnder = (event) => event.target.closest("button, a")?.textContent;

function isRepeat(event) {
  const gap = event.timeStamp - last.time;
  if (Math.hypot(event.clientX - last.x, event.clientY - last.y) >= SAME_SPOT_PX) return false;
  if (wordsUnder(event) !== last.words) return gap < NEW_BUTTON_MS;
  // Not every phone counts its taps in `detail`.
  return touched ? gap < TOUCH_MS : event.detail > 1 && gap < DOUBLE_CLICK_MS;
}

/** It may have been two equal dice, and then the GM must know that one is still to be entered. */
function sayIgnored() {
  byId("double-tap").hidden = false;
  clearTimeout(saying);
  saying = setTimeout(() => (byId("double-tap").hidden = true), SAID_MS);
}

export function ignoreDoubleTaps() {
  document.addEventListener("pointerdown", (event) => (touched = event.pointerType !== "mouse"), true);
  document.addEventListener(
    "click",
    (event) => {
      if (!event.detail) return; // a key, not a tap
      if (!isRepeat(event)) {
        const once = event.target.closest("button:not(.repeats)");
        last = {
          x: event.clientX,
          y: event.clientY,
          time: once ? event.timeStamp : -Infinity,
          words: wordsUnder(event),
        };
        return;
      }
      event.preventDefault();
      event.stopPropagation();
      sayIgnored();
    },
    true,
  );
  document.addEventListener(
    "keydown",
    (event) => event.repeat && event.key === "Enter" && event.preventDefault(),
    true,
  );
}
