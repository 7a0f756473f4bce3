"""The `playprint` command: parse, call, print. Heavy modules are imported inside commands."""
