"""What became of each record of format 1, by the name that its class had then."""

from playprint.storage.format_1 import Upgrade, changed

UPGRADES: dict[str, Upgrade] = {
    "AutoRecogniser": changed(tag="auto"),
    "CaveRecogniser": changed(tag="cave"),
}
