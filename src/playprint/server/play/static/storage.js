// What the browser remembers. It may refuse to, and the game then does without.

export function recall(store, key) {
  try {
    return JSON.parse(window[store].getItem(`playprint.${key}`));
  } catch {
    return null;
  }
}

export function remember(store, key, value) {
  try {
    window[store].setItem(`playprint.${key}`, JSON.stringify(value));
  } catch {
    // Storage is switched off or full.
  }
}
