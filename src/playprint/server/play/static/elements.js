// Finding and making the page's elements.

export const byId = (id) => document.getElementById(id);

export function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

export function shape(tag, attributes) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  return made;
}

/** An SVG path through rows of [x, y]. */
export function line(points, className) {
  return shape("path", { d: `M${points.join("L")}`, class: className });
}

/** Leaves a text that is already there alone, so that a screen reader says it once. */
export function write(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}
