// Calls to the server. An answer is `{ status, text }`, as parsing would round large integers.

import { token } from "./token.js";

const UNREACHABLE = "The server does not answer.";

export class Refusal extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/** A browser takes these for steps in a path, however they are encoded. */
export const fitsNoPath = (name) => name === "." || name === "..";

export async function overHttp(method, path, { body, signal } = {}) {
  const headers = {};
  if (token()) headers.Authorization = `Bearer ${token()}`;
  if (body != null) headers["Content-Type"] = "application/json";
  try {
    const response = await fetch(path, { method, headers, body, signal, cache: "no-store" });
    if (response.status === 401) dispatchEvent(new Event("unauthorized"));
    return { status: response.status, text: await response.text() };
  } catch (error) {
    throw signal?.aborted ? error : new Refusal(0, UNREACHABLE);
  }
}

/** Sends one message, which is JSON text, on a connection of its own. */
export function overWebSocket(message) {
  const query = token() ? `?token=${encodeURIComponent(token())}` : "";
  const socket = new WebSocket(`${location.origin.replace("http", "ws")}/v1/ws${query}`);
  return new Promise((resolve, reject) => {
    socket.onopen = () => socket.send(message);
    socket.onclose = () => reject(new Refusal(0, UNREACHABLE));
    socket.onmessage = ({ data }) => {
      const { error, status = 200 } = JSON.parse(data);
      const result = data.slice(data.indexOf('"result":') + '"result":'.length, -1);
      resolve({ status, text: error ? JSON.stringify({ error }) : result });
      socket.close();
    };
  });
}

function accepted({ status, text }) {
  if (status === 200) return text;
  let message = `The server answered with status ${status}.`;
  try {
    message = JSON.parse(text).error ?? message;
  } catch {
    // A proxy's refusal is not JSON.
  }
  throw new Refusal(status, message);
}

export async function get(path, signal) {
  return JSON.parse(accepted(await overHttp("GET", path, { signal })));
}

export async function post(path, body, signal) {
  return JSON.parse(accepted(await overHttp("POST", path, { body: JSON.stringify(body), signal })));
}

export const modelPath = (model) => `/v1/models/${encodeURIComponent(model)}`;

const PLAYER_ROUTES = {
  player: ["GET", "players"],
  export: ["GET", "exports"],
  erase: ["DELETE", "players"],
};

/** The JSON text that "player", "export" or "erase" answers. */
export async function callOnPlayer(call, player) {
  if (fitsNoPath(player))
    return accepted(await overWebSocket(JSON.stringify({ id: 1, call, args: { player } })));
  const [method, folder] = PLAYER_ROUTES[call];
  return accepted(await overHttp(method, `/v1/${folder}/${encodeURIComponent(player)}`));
}
