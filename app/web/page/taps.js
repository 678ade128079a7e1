// A double tap counts once. The server can't tell: by the second tap, a new button may be under the finger.

const SAME_SPOT_PX = 20;
const TOUCH_MS = 280;
const DOUBLE_CLICK_MS = 400;

let last = { x: 0, y: 0, time: -Infinity };
let touched = false;

function isRepeat(event) {
  const gap = event.timeStamp - last.time;
  const near = Math.hypot(event.clientX - last.x, event.clientY - last.y) < SAME_SPOT_PX;
  // Not every phone counts its taps in `detail`.
  return near && (touched ? gap < TOUCH_MS : event.detail > 1 && gap < DOUBLE_CLICK_MS);
}

export function ignoreDoubleTaps() {
  document.addEventListener("pointerdown", (event) => (touched = event.pointerType !== "mouse"), true);
  document.addEventListener(
    "click",
    (event) => {
      if (!event.detail) return; // a key, not a tap
      if (!isRepeat(event)) {
        const once = event.target.closest("button:not(.repeats)");
        last = { x: event.clientX, y: event.clientY, time: once ? event.timeStamp : -Infinity };
        return;
      }
      event.preventDefault();
      event.stopPropagation();
    },
    true,
  );
  document.addEventListener(
    "keydown",
    (event) => event.repeat && event.key === "Enter" && event.preventDefault(),
    true,
  );
}
