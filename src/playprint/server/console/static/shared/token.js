// The server's token, which is kept for as long as the tab is open.

const KEY = "playprint.token";

// A browser may deny storage. The token then lasts until the page is left.
function withStorage(use) {
  try {
    return use(sessionStorage);
  } catch {
    return null;
  }
}

let current = withStorage((storage) => storage.getItem(KEY));

export const token = () => current;

export function keepToken(value) {
  current = value;
  withStorage((storage) => (value ? storage.setItem(KEY, value) : storage.removeItem(KEY)));
}

/** Moves `?token=` or `#token=` out of the address. Returns whether there was one. */
export function takeTokenFromAddress() {
  const address = new URL(location.href);
  let found = false;
  for (const part of ["search", "hash"]) {
    // URLSearchParams would turn the + of a base64 token into a space.
    const pairs = address[part].slice(1).split("&");
    const given = pairs.find((pair) => pair.startsWith("token="));
    if (!given) continue;
    found = true;
    keepToken(new URLSearchParams(given.replaceAll("+", "%2B")).get("token").trim());
    address[part] = pairs.filter((pair) => !pair.startsWith("token=")).join("&");
  }
  if (found) history.replaceState(null, "", address);
  return found;
}
