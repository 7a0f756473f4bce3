// The API page: the routes by job, and the one that the address names.

import { get } from "../shared/api.js";
import { html } from "../shared/dom.js";
import { start } from "../shared/gate.js";
import { fieldTable } from "./fields.js";
import { JOBS, routesOf } from "./routes.js";
import { trial } from "./trial.js";

let routes = null;

start(async (health, signal) => {
  routes ??= routesOf(await get("/openapi.json", signal));
  const route = routes.find(({ id }) => `#${id}` === location.hash) ?? routes[0];
  document.title = `${route.call} · playprint API`;
  return html(
    "div.reference",
    routeList(route),
    html(
      "article.stack",
      html(
        "div.stack.close",
        html("h1.route", { tabindex: -1 }, method(route), " ", route.path),
        route.description.split("\n\n").map((text) => html("p", withCode(text))),
      ),
      await trial(route, routes, health.models),
      section("Arguments", route.fields, true),
      section("Answer", route.answer, false),
    ),
  );
});

const method = (route) => html(`span.method.${route.method.toLowerCase()}`, route.method);
const withCode = (text) => text.split("`").map((part, at) => (at % 2 ? html("code", part) : part));

function section(title, fields, areArguments) {
  const content = fields.length
    ? fieldTable(fields, areArguments, withCode)
    : html("p.muted", "None.");
  return html("section.card.stack.close", html("h2", title), content);
}

function routeList(current) {
  const link = (route) =>
    html(
      "a",
      { href: `#${route.id}`, "aria-current": route === current && "page" },
      method(route),
      html("span", route.call),
      html("span.muted.small", route.ending),
    );
  const groups = Object.entries(JOBS).map(([job, title]) => [
    html("h2", title),
    routes.filter((route) => route.job === job).map(link),
  ]);
  const open = matchMedia("(min-width: 801px)").matches;
  return html(
    "details.card.routes",
    { open },
    html("summary", `All ${routes.length} routes`),
    html("nav", { "aria-label": "Routes" }, groups),
  );
}
