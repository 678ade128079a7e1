// What the browser keeps when a tab is closed. It may refuse to, and then only that is lost.

export function load(key) {
  try {
    return JSON.parse(localStorage.getItem(`grapplewise.${key}`));
  } catch {
    return null;
  }
}

export function store(key, value) {
  try {
    localStorage.setItem(`grapplewise.${key}`, JSON.stringify(value));
  } catch {}
}
