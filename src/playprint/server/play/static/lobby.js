// The start screen: who plays, at which difficulty, and what is kept of them.

import { byId, element, write } from "./elements.js";
import { recall, remember } from "./storage.js";
import { counted, signed } from "./words.js";

export class Lobby {
  #client;
  #onerror;

  constructor(client, { onplay, onerror }) {
    [this.#client, this.#onerror] = [client, onerror];
    byId("player").value = recall("localStorage", "player") ?? "pilot";
    byId("player").oninput = () => this.refresh();
    byId("export").onclick = () => this.#export().catch(onerror);
    byId("erase").onclick = () => this.#erase().catch(onerror);
    byId("setup").onsubmit = (event) => {
      event.preventDefault();
      const difficulty = new FormData(event.target).get("difficulty");
      remember("localStorage", "player", this.#player);
      remember("localStorage", "difficulty", difficulty);
      onplay({ player: this.#player, difficulty });
    };
  }

  get #player() {
    return byId("player").value.trim();
  }

  refresh() {
    if (this.#client.connected) this.#load().catch(this.#onerror);
    else for (const id of ["play", "export", "erase"]) byId(id).disabled = true;
  }

  async #load() {
    if (!byId("points").hasChildNodes()) showRules(await this.#client.call("game_rules"));
    const player = this.#player;
    const { strokes } = player ? await this.#client.call("player", null, { player }) : { strokes: 0 };
    if (player !== this.#player) return;
    const known = strokes ? counted(strokes, "stroke") : "nothing yet";
    write("kept", `${player ? `${player}'s` : "Your"} ghost knows ${known}.`);
    byId("export").disabled = byId("erase").disabled = strokes === 0;
    byId("play").disabled = false;
  }

  async #export() {
    const profile = await this.#client.call("export", null, { player: this.#player });
    const link = element("a");
    link.href = URL.createObjectURL(new Blob([JSON.stringify(profile)], { type: "application/json" }));
    link.download = `playprint-${profile.player}.json`;
    link.click();
  }

  async #erase() {
    const player = this.#player;
    if (!confirm(`Erase every stroke of "${player}"? The ghost forgets them for good.`)) return;
    await this.#client.call("erase", null, { player });
    if (recall("localStorage", "player") === player) remember("localStorage", "player", null);
    await this.#load();
  }
}

function showRules({ points, difficulties }) {
  const prices = [
    [points.landing, "landing"],
    [points.bonus, "bonus"],
    [points.collision, "each ship in a collision"],
    [points.zone_second, "a second in a no-fly zone"],
  ];
  byId("points").replaceChildren(
    ...prices.map(([worth, what]) => element("li", element("b", signed(worth)), ` ${what}`)),
  );
  const liked = recall("localStorage", "difficulty");
  const choices = Object.entries(difficulties).map(([value, settings], index) => {
    const checked = liked in difficulties ? value === liked : index === 0;
    return element(
      "label",
      Object.assign(element("input"), { type: "radio", name: "difficulty", value, checked }),
      element("b", value.replace("-", ", ")),
      element("small", `a ship every ${settings.ship_interval} s, ${settings.zone_count}\u00a0zones`),
    );
  });
  byId("difficulties").replaceChildren(byId("difficulties").firstElementChild, ...choices);
}
