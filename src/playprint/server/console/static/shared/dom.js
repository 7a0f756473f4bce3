// Builds elements. Strings only ever become text nodes, so nothing that a user sent is markup.

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null)
      element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, children);
}

/** Replaces an element's children. Lists are flattened; null, false and "" are left out. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

/** `html("p.muted", { title: "…" }, "text")`. The attributes may be left out. */
export function html(selector, ...rest) {
  return create(selector, rest, (tag) => document.createElement(tag));
}

export function svg(selector, ...rest) {
  return create(selector, rest, (tag) =>
    document.createElementNS("http://www.w3.org/2000/svg", tag),
  );
}

function create(selector, rest, make) {
  const [tag, ...classes] = selector.split(".");
  const element = make(tag);
  if (classes.length) element.classList.add(...classes);
  return filled(element, rest[0]?.constructor === Object ? rest.shift() : {}, rest);
}

/** `tone` is "good", "warn" or "bad". */
export function notice(tone, ...children) {
  const role = tone === "bad" ? "alert" : "status";
  return html(
    `div.notice.${tone}`,
    { role },
    html(
      "div.stack.close",
      children.map((each) => each && html("p", each)),
    ),
  );
}

/** Each column is a heading, or a heading and its cells' classes, as in `["Calls", ".number"]`. */
export function table(columns, rows) {
  const headings = columns.map((column) => [column].flat());
  const head = headings.map(([text, classes = ""]) => html(`th${classes}`, { scope: "col" }, text));
  return html(
    "table",
    html("thead", html("tr", head)),
    html(
      "tbody",
      rows.map((row) => tableRow(columns, row)),
    ),
  );
}

export function tableRow(columns, cells) {
  return html(
    "tr",
    cells.map((cell, at) => html(`td${[columns[at]].flat()[1] ?? ""}`, cell)),
  );
}

export function labelled(text, field) {
  return html("label", html("span", text), field);
}
