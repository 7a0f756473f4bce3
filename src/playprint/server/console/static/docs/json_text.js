// Lays out JSON as text, without parsing it, so that every number keeps its digits.

const TOKENS = /"(?:[^"\\]|\\.)*"|[{}[\],:]|[^\s{}[\],:"]+/g;
const LINE = 72; // characters, within which a list or an object stays on one line

const spaced = (tokens) =>
  tokens.map((token) => (token === "," || token === ":" ? `${token} ` : token)).join("");

export const oneLine = (text) => spaced(text.match(TOKENS) ?? []);

export function isJson(text) {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/** Text that is not JSON comes back as it is. */
export function indented(text) {
  if (!isJson(text)) return text;
  const tokens = text.match(TOKENS);
  let at = 0;

  function value(indent) {
    const open = tokens[at++];
    const close = { "{": "}", "[": "]" }[open];
    if (!close) return open;
    const items = [];
    while (tokens[at] !== close) {
      const key = open === "{" ? spaced([tokens[at++], tokens[at++]]) : "";
      items.push(key + value(`${indent}  `));
      if (tokens[at] === ",") at++;
    }
    at++;
    const flat = open + items.join(", ") + close;
    if (!items.length || (indent && flat.length <= LINE)) return flat;
    return `${open}\n${items.map((item) => `${indent}  ${item}`).join(",\n")}\n${indent}${close}`;
  }

  return value("");
}
