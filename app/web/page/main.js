// The address's #fragment names the fight, so a reload or a bookmark comes back to it.

import { watchCompiling } from "./compiling.js";
import { byId, capital } from "./dom.js";
import { leaveFight, showFight } from "./fight.js";
import { showHome } from "./home.js";
import { closeSheet } from "./sheet.js";
import { ignoreDoubleTaps } from "./taps.js";

async function route(problem = "") {
  const hash = location.hash;
  const [fight, adding] = hash.slice(1).split("/");
  closeSheet();
  leaveFight();
  byId("setup").hidden = Boolean(fight && !adding);
  byId("home-problem").textContent = capital(problem);
  document.title = "Grapplewise";
  try {
    await (byId("setup").hidden ? showFight : showHome)(decodeURIComponent(fight));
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
watchCompiling();
