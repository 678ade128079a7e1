// On a new machine the server compiles the solver as it starts. This shows how far it has got.

import { ask } from "./api.js";
import { byId, patch, pause, progress } from "./dom.js";

const POLL_MS = 700;
const SILENT_MS = 1500; // loading what was compiled before takes about this long

let share = null;

/** A bar while the solver is being compiled, and otherwise null. */
export const compilingBar = () =>
  share === null ? null : progress("Preparing the solver. This is slow only once on a computer.", share);

export async function watchCompiling() {
  await pause(SILENT_MS);
  do {
    const found = await ask("ready").catch(() => ({ ready: true }));
    share = found.ready ? null : found.progress;
    patch(byId("compiling"), compilingBar());
    byId("compiling").hidden = found.ready;
    document.dispatchEvent(new Event("compiling"));
    await pause(POLL_MS);
  } while (share !== null);
}
