// A stand-in for a game, which does what test_clients.py orders.

import { Playprint, Stroke } from "./playprint.js";

export const events = [];
let client;

const orders = {
  open({ url, token, limit, timeout, unit }) {
    client = new Playprint({ url, token, outboxLimit: limit, timeout, timeUnit: unit });
    client.onwarning = (call, warning) => events.push({ call, warning });
    client.onstatus = (connected, reason) => events.push({ connected, reason });
  },
  set_token: ({ token }) => client.setToken(token),
  act_many: ({ args }) => client.actMany(args.bots),
  close: () => client.close(),
  call: ({ name, model, args }) => client.call(name, model, args),
  predict: ({ model, args }) => client.predict(model, args),
  learn: ({ model, args }) => client.learn(model, args),
  record: ({ model, args }) => client.record(model, args),
  draw: ({ model, args }) => client.learn(model, { ...args, points: drawn(args.points) }),
  identify_copy: ({ model, args }) =>
    client.call("identify", model, { strokes: [[...drawn(args.points)]] }),
  learn_as_number: ({ model, args }) => client.learn(model, { ...args, player: BigInt(args.player) }),
  predict_from_nan: ({ model }) => client.predict(model, { start: [NaN, Infinity], goal: [1, 1] }),
};

function drawn(points) {
  const stroke = new Stroke();
  for (const [t, x, y] of points) stroke.add(x, y, t);
  return stroke.points;
}

export function obey(order) {
  orders[order.verb](order)?.then(
    (result) => events.push({ order: order.number, result, error: null, status: 200 }),
    ({ message, status }) => events.push({ order: order.number, error: message, status }),
  );
}
