// Numbers as they are read.

const whole = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const rounded = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });

export const count = (value) => whole.format(value);
export const percent = (share) => `${count(100 * share)}%`;
export const counted = (value, one, many = `${one}s`) =>
  `${count(value)} ${value === 1 ? one : many}`;

/** Three digits, or all those before the point. A dash stands for no value. */
export function figure(value) {
  if (!Number.isFinite(value)) return "–";
  return Math.abs(value) >= 100 ? count(value) : rounded.format(Math.abs(value) < 1e-6 ? 0 : value);
}

export function inWords(key) {
  return key[0].toUpperCase() + key.slice(1).replaceAll("_", " ");
}
