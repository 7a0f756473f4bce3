// Shows and takes names, which may hold any character.

import { html } from "./dom.js";

export const NAME_LENGTH = 200;

// Control characters, those that turn or hide text, and spaces at either end.
const HIDDEN = /([\p{Cc}\u200b\u200e\u200f\u2028-\u202e\u2066-\u2069\ufeff]|^ | $)/u;
const ESCAPES = { "\n": "\\n", "\r": "\\r", "\t": "\\t", " ": "␣" };

export function shownName(name) {
  const parts = name
    .split(HIDDEN)
    .map((part, at) => (at % 2 ? html("span.hidden-character", escaped(part)) : part));
  return html("bdi.name", parts);
}

function escaped(character) {
  return ESCAPES[character] ?? `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

/** Like an input, which would drop a newline. Enter submits, and Shift+Enter adds a newline. */
export function nameField(value, attributes = {}) {
  const field = html("textarea.line", {
    rows: 1,
    spellcheck: "false",
    autocapitalize: "off",
    ...attributes,
  });
  field.value = value;
  field.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    event.stopPropagation();
    field.form.requestSubmit();
  });
  return field;
}
