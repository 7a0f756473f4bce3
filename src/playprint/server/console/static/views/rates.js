// Rates, from the cumulative counts of two answers of /v1/status.

const NOTHING = { answered: 0, seconds: 0, refused: 0 };
// The console's own polling is no load worth showing.
const OWN_CALL = "status";

/** A reading is `{ status, time }`, with the time in seconds. Null if the server has restarted. */
export function ratesBetween(before, after) {
  const seconds = after.time - before.time;
  const cpu = after.status.cpu_seconds - before.status.cpu_seconds;
  const total = { ...NOTHING };
  const byCall = new Map();
  for (const [call, counts] of Object.entries(after.status.calls)) {
    const earlier = before.status.calls[call] ?? NOTHING;
    byCall.set(call, (counts.answered - earlier.answered) / seconds);
    if (call !== OWN_CALL) for (const key in total) total[key] += counts[key] - earlier[key];
  }
  if (cpu < 0 || total.answered < 0 || total.refused < 0) return null;
  return {
    time: after.time,
    calls: total.answered / seconds,
    refused: total.refused / seconds,
    latency: total.answered ? (1000 * total.seconds) / total.answered : null,
    cpu: (100 * cpu) / seconds,
    byCall,
  };
}
