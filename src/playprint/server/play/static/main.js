// The page's four screens, and what leads from one to another.

import { showBar } from "./bar.js";
import { clearStyle, showResult, showStyle } from "./debrief.js";
import { byId, write } from "./elements.js";
import { Lobby } from "./lobby.js";
import { Playprint } from "./playprint.js";
import { Pointer } from "./pointer.js";
import { Scene } from "./scene.js";
import { MODEL, Session } from "./session.js";
import { recall, remember } from "./storage.js";
import { View } from "./view.js";

const AWAY = "The server is away, or does not answer. This page goes on once “playprint play” is running again.";
const WAITING = "Waiting for the server…";
const WAITING_SECONDS = 1.5; // A shorter stall passes for a hiccup.
const TIMEOUT_SECONDS = 10; // Twice as long as a save waits for a locked file.

const view = new View(byId("field"));
const scene = new Scene(view);
const pointer = new Pointer(view);
const client = new Playprint({ onstatus: connectionChanged, timeout: TIMEOUT_SECONDS });
const lobby = new Lobby(client, { onplay: start, onerror: fail });

let session = null;
let lastFrame = 0;
const showing = (screen) => document.body.dataset.screen === screen;

function show(screen) {
  pointer.drop();
  document.body.dataset.screen = screen;
  byId("game").inert = screen !== "game";
  if (screen !== "game") byId(screen).scrollTop = 0;
  if (screen === "paused") byId("resume").focus();
}

function notify(text) {
  write("notice", text);
  byId("notice").hidden = !text;
}

function open(saved) {
  session?.leave();
  session = new Session(client, saved);
  session.onerror = interrupt;
  for (const name of document.querySelectorAll(".player")) name.textContent = session.player;
  return session;
}

async function start({ player, difficulty }) {
  const starting = open({ player, difficulty });
  await starting.join().catch(fail);
  if (starting !== session || !starting.joined) return starting.leave();
  notify("");
  show("game");
}

function pause() {
  if (showing("game")) show("paused");
}

async function resume() {
  if (!showing("paused") || byId("resume").disabled) return;
  const resuming = session;
  if (!resuming.joined) {
    byId("resume").disabled = true;
    await resuming.join().catch(fail);
    byId("resume").disabled = !client.connected;
  }
  if (!showing("paused") || resuming !== session || !resuming.joined) return resuming.leave();
  notify("");
  show("game");
}

function finish() {
  show("end");
  showResult(session);
  clearStyle();
  if (client.connected) loadStyle();
}

async function loadStyle() {
  try {
    showStyle(await client.call("game_style", MODEL, { player: session.player }));
    // Answers come in order, so by now the last stroke's errors are in too.
    if (showing("end") && session.timeline) showResult(session);
  } catch (error) {
    fail(error);
  }
}

function toLobby() {
  session?.leave();
  session = null;
  if (client.connected) notify("");
  show("start");
  lobby.refresh();
}

function toggleAutopilot() {
  if (showing("game")) session.setAutopilot(!session.timeline.latest.autopilot);
}

function fail(error) {
  // A call that got no answer is followed by a change of connection, which is dealt with there.
  if (error.status === 0) return;
  notify(`The server refused: ${error.message}`);
}

/** The page has all that it takes to go on, so a failure only pauses the game. */
function interrupt(error) {
  fail(error);
  session.leave();
  pause();
}

function connectionChanged(connected) {
  notify(connected ? "" : AWAY);
  lobby.refresh();
  byId("again").disabled = byId("resume").disabled = !connected;
  if (!connected) {
    session?.leave();
    pause();
  } else if (showing("paused")) {
    byId("resume").focus();
  } else if (showing("end")) {
    loadStyle();
  }
}

function frame(now) {
  requestAnimationFrame(frame);
  const seconds = (now - lastFrame) / 1000;
  lastFrame = now;
  if (!session?.timeline) return;
  if (showing("game")) session.advance(seconds, pointer);
  if (session.waited > WAITING_SECONDS) notify(WAITING);
  else if (byId("notice").textContent === WAITING) notify("");
  const moment = session.timeline.moment();
  const { stroke, focus } = pointer;
  pointer.ships = moment.ships;
  view.canvas.style.cursor = stroke ? "grabbing" : focus ? "grab" : "";
  scene.paint(moment, { events: session.events, expected: session.expected, stroke, focus });
  showBar(session, moment);
  if (moment.over && showing("game")) finish();
}

pointer.onrelease = (stroke, cancelled) => session?.release(stroke, cancelled);
byId("autopilot").onclick = toggleAutopilot;
byId("pause").onclick = pause;
byId("resume").onclick = resume;
byId("quit").onclick = finish;
byId("again").onclick = () => start(session);
byId("menu").onclick = toLobby;
addEventListener("keydown", ({ key, repeat, ctrlKey, metaKey, altKey }) => {
  if (repeat || ctrlKey || metaKey || altKey) return;
  if (["p", "P", "Escape"].includes(key)) (showing("game") ? pause : resume)();
  if (["g", "G"].includes(key)) toggleAutopilot();
});
document.addEventListener("visibilitychange", pause);
addEventListener("pagehide", () => {
  const kept = session?.timeline && !showing("start");
  remember("sessionStorage", "game", kept ? { ...session.saved, ended: showing("end") } : null);
});

const interrupted = recall("sessionStorage", "game");
if (interrupted) {
  open(interrupted);
  if (interrupted.ended) finish();
  else show("paused");
}
requestAnimationFrame(frame);
