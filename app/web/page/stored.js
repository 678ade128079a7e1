// What the browser keeps through a reload. It may refuse to, and then only that is lost.

export function load(storage, key) {
  try {
    return JSON.parse(window[storage].getItem(`grapplewise.${key}`));
  } catch {
    return null;
  }
}

export function store(storage, key, value) {
  try {
    window[storage].setItem(`grapplewise.${key}`, JSON.stringify(value));
  } catch {}
}
