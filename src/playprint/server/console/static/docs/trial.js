// The form on which a call is tried.

import { fill, html, labelled, notice } from "../shared/dom.js";
import { count, figure } from "../shared/format.js";
import { nameField } from "../shared/names.js";
import { PLAYER, exampleBody, noteCallOn } from "./examples.js";
import { indented } from "./json_text.js";
import { requestOf } from "./request.js";

const SHOWN_CHARACTERS = 100_000; // of an answer; an export can have 50 MB
const BODY_ROWS = 16;
const STORING = new Set(["learn", "record", "finish"]);

// The handles that answers have given, oldest first, each with its job and model.
let handles = [];

export async function trial(route, routes, served) {
  const suits = (job) => route.job === "any" || job === route.job;
  const models = Object.keys(served).filter((name) => suits(served[name]));
  const live = handles.findLast(({ job }) => suits(job));
  const needsHandle = route.path.includes("{handle}") || route.call === "act_many";
  const initial = { player: PLAYER, handle: live?.handle ?? "" };
  const inputs = Object.fromEntries(
    route.parameters.map((each) => [each.name, inputFor(each, models, initial)]),
  );
  const body = route.hasBody
    ? html("textarea.code", { spellcheck: "false", autocapitalize: "off" })
    : null;
  const [curl, message] = [html("pre", { id: "curl" }), html("pre", { id: "message" })];
  const answer = html("div.stack.close", { id: "answer", "aria-live": "polite" });
  let [example, isSending] = [null, false];

  const values = () =>
    Object.fromEntries(Object.entries(inputs).map(([name, input]) => [name, input.value]));
  const request = () => requestOf(route, values(), body?.value ?? null);

  function describe() {
    const forms = request();
    curl.textContent = forms.curl;
    message.textContent = forms.message ?? "The body is not a JSON object.";
  }

  async function writeExample() {
    if (body) {
      try {
        const model = inputs.model?.value ?? live?.model ?? models[0];
        body.value = example = indented(
          await exampleBody(route, model, inputs.handle?.value ?? initial.handle),
        );
        body.rows = Math.min(example.split("\n").length + 1, BODY_ROWS);
      } catch (error) {
        fill(answer, notice("warn", `No example could be made: ${error.message}`));
      }
    }
    describe();
  }

  async function onsubmit(event) {
    event.preventDefault();
    const { player, model, handle = initial.handle } = values();
    if (
      isSending ||
      (route.call === "erase" && !confirm(`Erase ${JSON.stringify(player)} for good?`))
    )
      return;
    isSending = true;
    fill(answer, html("p.muted", "Waiting…"));
    try {
      const began = performance.now();
      const { status, text } = await request().send();
      fill(answer, shownAnswer(status, text, performance.now() - began));
      if (status === 200) noteHandles(route, text, model, handle);
      // An id counts once, and a live object's time goes on, so an unchanged example is renewed.
      if (status === 200 && body?.value === example) await writeExample();
    } catch (error) {
      fill(answer, notice("bad", error.message));
    }
    isSending = false;
  }

  function onkeydown(event) {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey))
      event.currentTarget.requestSubmit();
  }

  inputs.model?.addEventListener("change", writeExample);
  await writeExample();
  return html(
    "form.card.stack",
    { onsubmit, onkeydown, oninput: describe },
    html("h2", "Try it"),
    !models.length && notice("warn", `This server has no model of ${route.job}.`),
    needsHandle &&
      !live &&
      handleHint(routes.filter((each) => suits(each.job) && makesHandle(each))),
    route.parameters.length > 0 &&
      html(
        "div.parameters",
        Object.entries(inputs).map(([name, input]) => labelled(name, input)),
      ),
    body && labelled("Body", body),
    html(
      "div.row",
      html("button.primary", { title: "Ctrl+Enter" }, "Send"),
      body && html("button", { type: "button", onclick: writeExample }, "Reset example"),
      STORING.has(route.call) &&
        html("span.muted.small", `This is stored for real. Erase ${PLAYER} to undo it.`),
    ),
    answer,
    copyable("curl", curl),
    copyable("WebSocket message, to /v1/ws", message),
  );
}

const makesHandle = (route) => route.answer.some(({ name }) => name === "handle");

function noteHandles(route, text, model, used) {
  if (makesHandle(route)) handles.push({ handle: JSON.parse(text).handle, job: route.job, model });
  else if (route.call === "close" || route.call === "finish")
    handles = handles.filter(({ handle }) => handle !== used);
  else if (route.hasBody && !model) noteCallOn(used);
}

function handleHint(makers) {
  const links = makers.map(({ id }, at) => [at > 0 && ", ", html("a", { href: `#${id}` }, id)]);
  return notice("warn", [
    "This call needs a handle. Get one from ",
    links,
    ", and it is filled in here.",
  ]);
}

function inputFor({ name, required, schema }, models, initial) {
  if (name === "model")
    return html(
      "select",
      { required },
      models.map((model) => html("option", { value: model }, model)),
    );
  return nameField(initial[name] ?? String(schema.default ?? ""), { required });
}

function shownAnswer(status, text, milliseconds) {
  const isCut = text.length > SHOWN_CHARACTERS;
  return [
    html(
      "p",
      html(status === 200 ? "strong.good" : "strong.bad", `Status ${status}`),
      html("span.muted", ` in ${figure(milliseconds)} ms`),
    ),
    html("pre", { tabindex: 0 }, isCut ? text.slice(0, SHOWN_CHARACTERS) : indented(text)),
    isCut &&
      html(
        "p.muted.small",
        `The first ${count(SHOWN_CHARACTERS)} of ${count(text.length)} characters.`,
      ),
  ];
}

function copyable(title, block) {
  async function onclick() {
    try {
      await navigator.clipboard.writeText(block.textContent);
      button.textContent = "Copied";
    } catch {
      // Without TLS, only localhost has a clipboard.
      getSelection().selectAllChildren(block);
      button.textContent = "Selected";
    }
  }
  const button = html(
    "button.small",
    { type: "button", onclick, onblur: () => (button.textContent = "Copy") },
    "Copy",
  );
  return html("div.stack.close", html("div.row", html("h3.grow", title), button), block);
}
