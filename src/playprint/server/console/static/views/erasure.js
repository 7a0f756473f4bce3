// The question before an erasure, and the report after it.

import { html, notice } from "../shared/dom.js";
import { counted } from "../shared/format.js";
import { shownName } from "../shared/names.js";

/** Resolves to whether the operator agreed. `kept` says what there is to lose. */
export function confirmErasure(name, kept) {
  const close = (value) => () => dialog.close(value);
  const dialog = html(
    "dialog.card",
    { "aria-labelledby": "erase-title" },
    html(
      "div.stack",
      html("h2", { id: "erase-title" }, "Erase “", shownName(name), "”?"),
      html("p", kept),
      html(
        "p",
        "Their records and profiles in every model are deleted, and their live ghosts, bots, watches and games end. Model files are not changed. This cannot be undone.",
      ),
      html(
        "div.row",
        html("button", { autofocus: true, onclick: close("") }, "Cancel"),
        html("button.danger", { onclick: close("erase") }, "Erase for good"),
      ),
    ),
  );
  // Inside the view, so that it goes when the view is left.
  document.querySelector("main").append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue === "erase");
    });
  });
}

export function erasureReport({ erased, in_base_models: files, warnings = [] }) {
  return [
    notice("good", `Erased ${counted(erased, "record")}.`),
    files.length > 0 &&
      notice(
        "warn",
        `Still in the model file of ${files.join(", ")}, which was fitted on this player.`,
        "The server no longer uses their style, and keeps a digest of the name to remember that. To take them out of the file, fit it again without their data.",
      ),
    warnings.length > 0 &&
      notice("warn", "The erasure may not be complete on disk. The server says:", ...warnings),
  ];
}
