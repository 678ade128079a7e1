// The address's #fragment names the screen, so a reload or a bookmark comes back to it.

import { watchCompiling } from "./compiling.js";
import { byId, capital } from "./dom.js";
import { leaveFight, showFight } from "./fight.js";
import { showHome } from "./home.js";
import { sendWaitingTaps } from "./running.js";
import { showSetup } from "./setup.js";
import { closeSheet } from "./sheet.js";
import { ignoreDoubleTaps } from "./taps.js";

const SCREENS = { home: showHome, setup: showSetup, fight: showFight };

/** #fight is a fight, #/new sets one up, and #fight/new sets one up in that fight's scene. */
async function route(problem = "") {
  const hash = location.hash;
  const [fight, adding] = hash.slice(1).split("/");
  const screen = adding ? "setup" : fight ? "fight" : "home";
  closeSheet();
  leaveFight();
  for (const name of Object.keys(SCREENS)) byId(name).hidden = true;
  byId("home-problem").textContent = capital(problem);
  document.title = "Grapplewise";
  try {
    await SCREENS[screen](decodeURIComponent(fight));
    if (hash !== location.hash) return;
    byId(screen).hidden = false;
    byId(screen).scrollTop = 0;
  } catch (error) {
    if (hash !== location.hash) return;
    if (hash) {
      history.replaceState(null, "", location.pathname + location.search);
      return route(error.message);
    }
    byId("home-problem").textContent = capital(error.message);
    byId("home").hidden = false;
  }
}

ignoreDoubleTaps();
window.addEventListener("hashchange", () => route());
route();
sendWaitingTaps();
watchCompiling();
