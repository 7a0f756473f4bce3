// How busy the server is, and its latest errors.

import { get } from "../shared/api.js";
import { fill, html, notice, table } from "../shared/dom.js";
import { count, counted, figure } from "../shared/format.js";
import { sparkline } from "./charts.js";
import { ratesBetween } from "./rates.js";

const POLL_MS = 2000;
const FIRST_POLL_MS = 700; // A rate needs two readings.
const CHART_SECONDS = 120;
const TILES = [
  { key: "calls", title: "Calls a second", unit: "" },
  { key: "latency", title: "Mean latency", unit: " ms" },
  { key: "cpu", title: "CPU, of one core", unit: "%" },
  { key: "refused", title: "Refused a second", unit: "" },
];

export async function loadView({ signal }) {
  const read = async () => ({
    status: await get("/v1/status", signal),
    time: performance.now() / 1000,
  });
  const [alerts, calls, errors] = [html("div.stack.close"), html("div"), html("div")];
  const [totals, tiles] = [html("p.muted"), html("div.tiles")];
  let last = await read();
  let samples = [];

  function draw(rates) {
    const { status } = last;
    update(alerts, alertsOf(status));
    update(calls, callsTable(status, rates));
    update(errors, errorsTable(status.errors));
    fill(
      tiles,
      TILES.map((each) => tile(each, samples)),
    );
    totals.textContent = [
      counted(status.workers, "worker"),
      counted(status.connections, "connection"),
      counted(status.live_objects, "live object"),
    ].join(" · ");
  }

  async function poll() {
    if (signal.aborted) return;
    try {
      if (!document.hidden) {
        const reading = await read();
        const rates = ratesBetween(last, reading);
        samples = rates
          ? [...samples, rates].filter(({ time }) => time > rates.time - CHART_SECONDS)
          : [];
        last = reading;
        draw(rates);
      }
    } catch (error) {
      update(
        alerts,
        notice("bad", `${error.message} The figures below are the last that were read.`),
      );
    }
    setTimeout(poll, POLL_MS);
  }

  draw(null);
  setTimeout(poll, FIRST_POLL_MS);
  return html(
    "div.stack",
    html("div.row", html("h1.grow", { tabindex: -1 }, "Load"), totals),
    alerts,
    tiles,
    html(
      "div.halves",
      html("section.card.stack.close", html("h2", "Calls since the start"), calls),
      html("section.card.stack.close", html("h2", "Latest errors"), errors),
    ),
  );
}

/** Leaves an unchanged part alone, so that a selection or the focus in it stays. */
function update(element, content) {
  const fresh = html("div", content);
  if (fresh.textContent !== element.textContent) fill(element, [...fresh.childNodes]);
}

function tile({ key, title, unit }, samples) {
  const span = samples.length > 1 ? samples.at(-1).time - samples[0].time : 0;
  const points = samples.map((each) => [span && (each.time - samples[0].time) / span, each[key]]);
  const known = points.map(([, value]) => value).filter((value) => value != null);
  const written = (value) => (value == null ? "–" : figure(value) + unit);
  const peak = known.length ? Math.max(...known) : null;
  return html(
    "section.card.tile",
    html("h2", title),
    html("p.value", written(samples.at(-1)?.[key])),
    sparkline(points, peak || 1, `${title}, over the last ${count(span)} seconds`),
    html(
      "p.muted.small",
      span && peak != null ? `Peak in ${count(span)} s: ${written(peak)}` : "No peak yet",
    ),
  );
}

function alertsOf({ store_error, models }) {
  const link = () => html("a", { href: "#/models" }, "See why");
  return [
    store_error && notice("bad", `The store does not answer: ${store_error}`),
    models.map(({ name, reload_error, set_aside }) => [
      reload_error && notice("bad", [`The newer file of ${name} is not served. `, link()]),
      set_aside > 0 &&
        notice("warn", [`${name} has set aside ${counted(set_aside, "record")}. `, link()]),
    ]),
  ];
}

function callsTable({ calls }, rates) {
  const rows = Object.entries(calls)
    .sort(([a], [b]) => a.localeCompare(b))
    .map(([call, { answered, seconds, refused }]) => [
      call ? html("code", call) : html("span.muted", "no call"),
      count(answered),
      figure(rates?.byCall.get(call)),
      figure((1000 * seconds) / answered),
      html(refused ? "span.bad" : "span.muted", count(refused)),
    ]);
  const numbers = [
    ["Answered", ".number"],
    ["A second", ".number.wide"],
    ["Mean, ms", ".number"],
    ["Refused", ".number"],
  ];
  return table([["Call", ".tight"], ...numbers], rows);
}

function errorsTable(errors) {
  if (!errors.length) return html("p.muted", "None since the start, or since the last erasure.");
  const rows = errors.map(({ time, call, status, error }) => {
    const when = new Date(1000 * time);
    return [
      html("time", { title: when.toString() }, when.toLocaleTimeString("en-GB")),
      html(status >= 500 ? "span.bad" : "span.warn", String(status)),
      [call && html("code.muted", `${call} `), error],
    ];
  });
  return table([["Time", ".tight"], ["Status", ".tight"], "Error"], rows);
}
