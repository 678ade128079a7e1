// The one dialog, which rises over the page.

import { byId, capital, el, fill } from "./dom.js";

const dialog = byId("sheet");
let opened = 0;

/** Returns a function that says whether this sheet is still the one on show. */
export function openSheet(title, children, { wide = false } = {}) {
  const mine = ++opened;
  byId("sheet-title").textContent = title;
  sheetProblem("");
  fillSheet(children);
  dialog.classList.toggle("wide", wide);
  if (!dialog.open) dialog.showModal();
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

export async function tryInSheet(act) {
  try {
    await act();
    closeSheet();
  } catch (error) {
    sheetProblem(error.message);
  }
}

byId("sheet-close").addEventListener("click", closeSheet);
// On the press, so that a drag out of a text box doesn't close it.
dialog.addEventListener("mousedown", (event) => event.target === dialog && closeSheet());
