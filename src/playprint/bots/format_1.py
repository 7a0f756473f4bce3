"""What became of each record of format 1, by the name that its class had then."""

from playprint.storage.format_1 import Upgrade

UPGRADES: dict[str, Upgrade] = {}
