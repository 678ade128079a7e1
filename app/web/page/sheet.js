// The one dialog, which rises over the page. It has a place in the browser's history, so that Back closes it.

import { byId, capital, el, fill } from "./dom.js";

const dialog = byId("sheet");
let opened = 0;
let markedAt = history.state?.sheet ? location.href : null; // the address, while the history is at a sheet's place

/** Returns a function that says whether this sheet is still the one on show. */
export function openSheet(title, children, { wide = false } = {}) {
  const mine = ++opened;
  byId("sheet-title").textContent = title;
  sheetProblem("");
  fillSheet(children);
  dialog.classList.toggle("wide", wide);
  if (!history.state?.sheet) history.pushState({ sheet: true }, "");
  markedAt = location.href;
  if (!dialog.open) dialog.showModal();
  byId("sheet-body").scrollTop = 0;
  (dialog.querySelector("[autofocus]") ?? byId("sheet-close")).focus();
  return () => dialog.open && opened === mine;
}

export const fillSheet = (...children) => fill(byId("sheet-body"), children);
export const closeSheet = () => dialog.close();
export const sheetIsOpen = () => dialog.open;

export function sheetProblem(text) {
  byId("sheet-problem").textContent = capital(text);
}

/** A form whose `act` may throw: the sheet then stays, with the cause and all that was typed. */
export function sheetForm(act, ...children) {
  async function onsubmit(event) {
    event.preventDefault();
    await tryInSheet(() => act(event.target.elements));
  }
  return el("form", { onsubmit }, children);
}

/** The sheet closes when `act` is done, unless that has opened another. */
export async function tryInSheet(act) {
  const mine = opened;
  try {
    await act();
    if (opened === mine) closeSheet();
  } catch (error) {
    sheetProblem(error.message);
  }
}

// A closed sheet's place stays, since taking it away would race with a link. Back steps over it.
window.addEventListener("popstate", ({ state }) => {
  const leftSheet = markedAt === location.href && !state?.sheet;
  markedAt = state?.sheet ? location.href : null;
  if (leftSheet && dialog.open) closeSheet();
  else if (leftSheet) history.back();
});
byId("sheet-close").addEventListener("click", closeSheet);
// On the press, so that a drag out of a text box doesn't close it.
dialog.addEventListener("mousedown", (event) => event.target === dialog && closeSheet());
