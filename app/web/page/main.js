// The address's #fragment names the fight, so a reload or a bookmark comes back to it.

import { byId, capital } from "./dom.js";
import { leaveFight, showFight } from "./fight.js";
import { showSetup } from "./setup.js";
import { closeSheet } from "./sheet.js";
import { ignoreDoubleTaps } from "./taps.js";

async function route(problem = "") {
  const hash = location.hash;
  closeSheet();
  leaveFight();
  byId("setup").hidden = Boolean(hash);
  byId("home-problem").textContent = capital(problem);
  document.title = "Grapplewise";
  try {
    await (hash ? showFight(decodeURIComponent(hash.slice(1))) : showSetup());
  } catch (error) {
    if (hash !== location.hash) return;
    if (hash) {
      history.replaceState(null, "", location.pathname + location.search);
      await route(error.message);
    } else byId("home-problem").textContent = capital(error.message);
  }
}

ignoreDoubleTaps();
window.addEventListener("hashchange", () => route());
route();
