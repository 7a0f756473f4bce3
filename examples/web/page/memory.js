// A profile that outlasts the page: its bytes are in local storage, beside a game's own notes.

export class Memory extends EventTarget {
  profile = null;
  notes = {};
  size = 0;
  isUnsaved = false;
  #key;
  #model;

  constructor(name, model) {
    super();
    this.#key = `playprint-${name}`;
    this.#model = model;
    // Another tab has learned more, or has been told to forget.
    addEventListener("storage", ({ key }) => [this.#key, null].includes(key) && this.recall());
  }

  recall() {
    this.profile?.dispose();
    try {
      const { profile, notes } = JSON.parse(localStorage.getItem(this.#key));
      const bytes = Uint8Array.from(atob(profile), (letter) => letter.charCodeAt(0));
      [this.profile, this.notes, this.size] = [this.#model.profile(bytes), notes, bytes.length];
    } catch {
      // Nothing is stored, or it is damaged, or it was saved with another fit of the model.
      [this.profile, this.notes, this.size] = [this.#model.profile(), {}, 0];
    }
    this.dispatchEvent(new Event("recall"));
  }

  save(notes) {
    const bytes = this.profile.save();
    const profile = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
    [this.notes, this.size] = [notes, bytes.length];
    this.#store(() => localStorage.setItem(this.#key, JSON.stringify({ profile, notes })));
    this.dispatchEvent(new Event("save"));
  }

  forget() {
    this.#store(() => localStorage.removeItem(this.#key));
    this.recall();
  }

  stranger() {
    return this.#model.profile();
  }

  #store(change) {
    try {
      change();
      this.isUnsaved = false;
    } catch {
      this.isUnsaved = true;
    }
  }
}
