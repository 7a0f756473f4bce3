"""Space Navigator in the browser. The game runs here; the page in `static` draws it."""
