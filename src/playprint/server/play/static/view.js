// Where the field lies on the screen. On an upright screen it is turned a quarter, which keeps
// a ship's left on its left.

export class View {
  /** CSS pixels to a unit of the field. */
  scale = 1;
  turned = false;
  #layout = "";

  constructor(canvas) {
    this.canvas = canvas;
  }

  /** The angle at which text stands upright. */
  get upright() {
    return this.turned ? -Math.PI / 2 : 0;
  }

  /** How much to enlarge lines and text, so that they can be seen on a small screen. */
  get emphasis() {
    return Math.max(1, 0.75 / this.scale);
  }

  /** Size the canvas to its parent, in the device's own pixels. Returns whether that changed it. */
  fit({ width, height }) {
    const { clientWidth, clientHeight } = this.canvas.parentElement;
    const layout = [clientWidth, clientHeight, devicePixelRatio].join();
    if (layout === this.#layout) return false;
    this.#layout = layout;
    this.turned = clientHeight > clientWidth;
    const [across, down] = this.turned ? [height, width] : [width, height];
    this.scale = Math.max(0.01, Math.min(clientWidth / across, clientHeight / down));
    for (const [side, units] of [["width", across], ["height", down]]) {
      this.canvas[side] = Math.round(units * this.scale * devicePixelRatio);
      this.canvas.style[side] = `${this.canvas[side] / devicePixelRatio}px`;
    }
    return true;
  }

  /** Make a pen draw in the field's units. */
  aim(pen) {
    const zoom = this.scale * devicePixelRatio;
    if (this.turned) pen.setTransform(0, zoom, -zoom, 0, this.canvas.width, 0);
    else pen.setTransform(zoom, 0, 0, zoom, 0, 0);
  }

  /** The place in the field of a pointer event. */
  place({ clientX, clientY }) {
    const { left, right, top } = this.canvas.getBoundingClientRect();
    const pixels = this.turned ? [clientY - top, right - clientX] : [clientX - left, clientY - top];
    return pixels.map((length) => length / this.scale);
  }
}
