"""Search in a site that is opened from disk, with nothing fetched.

A browser refuses to start a worker from a `file:` address, and the theme's remedy is a script on
a CDN. It does start one from a blob, so the theme's worker is written into a script, as text.
"""

import json

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files

WORKER = "assets/javascripts/workers/search."  # then a hash, and min.js
SHIM = "assets/javascripts/offline-search.js"
SCRIPT = """if (location.protocol === "file:") {
  window.Worker = class extends Worker {
    constructor() {
      super(URL.createObjectURL(new Blob([%s], { type: "text/javascript" })));
    }
  };
}
"""


def on_config(config: MkDocsConfig) -> None:
    config.extra["polyfills"] = [SHIM]


def on_files(files: Files, config: MkDocsConfig) -> None:
    (worker,) = (each for each in files.javascript_files() if each.src_uri.startswith(WORKER))
    files.append(File.generated(config, SHIM, content=SCRIPT % json.dumps(worker.content_string)))
