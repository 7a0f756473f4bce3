// One frame of the field, from the back to the front.

import { paintBackdrop } from "./backdrop.js";
import { paintEffect } from "./effects.js";
import { paintCourse, paintExpected, paintStroke } from "./paths.js";
import { paintBonus, paintFocus, paintShip, paintZone } from "./sprites.js";

export class Scene {
  #view;
  #pen;
  #backdrop = null;

  constructor(view) {
    this.#view = view;
    this.#pen = view.canvas.getContext("2d", { alpha: false });
  }

  paint(moment, { events, expected, stroke, focus }) {
    const [view, pen, { t, ships }] = [this.#view, this.#pen, moment];
    if (view.fit(moment)) this.#backdrop = paintBackdrop(view, moment);
    pen.resetTransform();
    pen.drawImage(this.#backdrop, 0, 0);
    view.aim(pen);

    for (const zone of moment.no_fly_zones) paintZone(pen, view, zone, t);
    for (const bonus of moment.bonuses) paintBonus(pen, bonus, t);
    for (const ship of ships) paintCourse(pen, view, ship);
    const focused = ships.find((ship) => ship.id === focus);
    if (focused) {
      const planet = moment.planets.find(({ colour }) => colour === focused.colour);
      paintFocus(pen, view, focused, planet, t);
      if (expected?.ship === focus) paintExpected(pen, view, expected.path, t);
      if (stroke) paintStroke(pen, view, stroke.points, focused.colour);
    }
    for (const ship of ships) paintShip(pen, view, ship, t);
    for (const event of events) paintEffect(pen, view, event, t);
  }
}
