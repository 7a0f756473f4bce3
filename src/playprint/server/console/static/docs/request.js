// One call in its three forms: an HTTP request, a curl line, and a WebSocket message.

import { fitsNoPath, overHttp, overWebSocket } from "../shared/api.js";
import { token } from "../shared/token.js";
import { isJson, oneLine } from "./json_text.js";

const quoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;

/** `values` has the text of each parameter. `body` is JSON text, or null if the route has none. */
export function requestOf(route, values, body) {
  const given = route.parameters.filter(({ name }) => values[name] !== "");
  const query = String(
    new URLSearchParams(
      given.filter((each) => each.in === "query").map(({ name }) => [name, values[name]]),
    ),
  );
  const path =
    route.path.replace(/{(\w+)}/g, (_, name) => encodeURIComponent(values[name])) +
    (query && `?${query}`);
  const hasDots = given.some((each) => each.in === "path" && fitsNoPath(values[each.name]));
  const message = messageOf(route, given, values, body);
  const curl = [
    "curl",
    hasDots && "--path-as-is",
    route.method !== "GET" && `-X ${route.method}`,
    quoted(location.origin + path),
    token() && '-H "Authorization: Bearer $PLAYPRINT_TOKEN"',
    body != null &&
      `-H 'Content-Type: application/json' -d ${quoted(isJson(body) ? oneLine(body) : body)}`,
  ];
  return {
    curl: curl.filter(Boolean).join(" "),
    message,
    send: () =>
      hasDots && message ? overWebSocket(message) : overHttp(route.method, path, { body }),
  };
}

/** Null if the body is not a JSON object. */
function messageOf(route, given, values, body) {
  if (body != null && !(isJson(body) && body.trim().startsWith("{"))) return null;
  const pair = ({ name, schema }) => {
    const isNumber = schema.type === "integer" && /^\d+$/.test(values[name]);
    return `"${name}": ${JSON.stringify(isNumber ? Number(values[name]) : values[name])}`;
  };
  const args = [
    ...given.filter(({ name }) => name !== "model").map(pair),
    oneLine(body ?? "{}").slice(1, -1),
  ];
  const model = given.filter(({ name }) => name === "model").map(pair);
  return `{${['"id": 1', `"call": "${route.call}"`, ...model, `"args": {${args.filter(Boolean).join(", ")}}`].join(", ")}}`;
}
