// Asks for the token where one is needed, and then shows the view that the address names.

import { get } from "./api.js";
import { fill, html, labelled, notice } from "./dom.js";
import { keepToken, takeTokenFromAddress, token } from "./token.js";

const REFUSED = {
  401: "The server does not accept this token.",
  403: "This is a player's token. These pages need the server's own.",
};
const main = document.querySelector("main");
const signOut = document.querySelector("#sign-out");

/**
 * Calls `view(health, signal)` for each address, and shows the element that it resolves to.
 * The signal aborts when the view is left.
 */
export function start(view) {
  let leaving = new AbortController();
  let admitted = false;

  function leave() {
    leaving.abort();
    leaving = new AbortController();
    return leaving.signal;
  }

  function askForToken(complaint) {
    leave();
    keepToken(null);
    admitted = false;
    main.ariaBusy = null;
    signOut.hidden = true;
    fill(main, tokenForm(complaint, show)).querySelector("input").focus();
  }

  async function show() {
    const signal = leave();
    main.ariaBusy = "true";
    try {
      // Unlike health, this is closed to players' tokens.
      if (!admitted) await get("/v1/players?limit=1", signal);
      admitted = true;
      const health = await get("/v1/health", signal);
      const content = await view(health, signal);
      if (signal.aborted) return;
      document.querySelector("#version").textContent = health.version;
      signOut.hidden = !token();
      fill(main, content);
      (main.querySelector("[data-focus]") ?? main.querySelector("h1"))?.focus({
        preventScroll: true,
      });
      scrollTo(0, 0);
    } catch (error) {
      if (signal.aborted) return;
      if (error.status === 403 && token()) return askForToken(REFUSED[403]);
      const retry = html("button", { onclick: show }, "Try again");
      fill(main, html("div.stack", notice("bad", error.message), html("p", retry)));
    } finally {
      if (!signal.aborted) main.ariaBusy = null;
    }
  }

  addEventListener("unauthorized", () => askForToken(token() && REFUSED[401]));
  addEventListener("hashchange", () => {
    if (takeTokenFromAddress()) admitted = false;
    if (admitted || token()) show();
  });
  signOut.addEventListener("click", () => askForToken());

  takeTokenFromAddress();
  // A call that is sure to be refused would only add to the server's list of errors.
  const isLocked = performance.getEntriesByType("navigation")[0]?.responseStatus === 401;
  if (token() && !isToken(token())) askForToken(REFUSED[401]);
  else if (isLocked && !token()) askForToken();
  else show();
}

// Other characters cannot be sent in a header.
const isToken = (text) => /^[ -~]+$/.test(text);

function tokenForm(complaint, proceed) {
  const field = html("input", {
    type: "password",
    required: true,
    autocomplete: "off",
    pattern: "[ -~]+",
    title: "ASCII characters",
  });
  function onsubmit(event) {
    event.preventDefault();
    keepToken(field.value.trim());
    proceed();
  }
  return html(
    "form.card.stack.sign-in",
    { onsubmit },
    html("h1", "Sign in"),
    html(
      "p.muted",
      "Give the token that the server was started with. It is kept until you close this tab.",
    ),
    complaint && notice("bad", complaint),
    labelled("Token", field),
    html("button.primary", "Sign in"),
  );
}
