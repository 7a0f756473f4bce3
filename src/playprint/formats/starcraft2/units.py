"""Which kinds of unit and building are counted, and the forms that the game names apart."""

import re

_KIND_NAMES = """
    Adept Archon Armory Assimilator Baneling BanelingNest Banshee Barracks Battlecruiser BroodLord
    Bunker Carrier Colossus CommandCenter Corruptor CyberneticsCore Cyclone DarkShrine DarkTemplar
    Disruptor Drone EngineeringBay EvolutionChamber Extractor Factory FleetBeacon Forge FusionCore
    Gateway Ghost GhostAcademy Hatchery Hellion HighTemplar Hive Hydralisk HydraliskDen Immortal
    InfestationPit Infestor Lair Liberator Lurker LurkerDen Marauder Marine Medivac MissileTurret
    Mothership Mutalisk Nexus NydusNetwork Observer Oracle OrbitalCommand Overlord Overseer Phoenix
    PhotonCannon PlanetaryFortress Probe Pylon Queen Ravager Raven Reaper Refinery Roach RoachWarren
    RoboticsBay RoboticsFacility SCV Sentry ShieldBattery SiegeTank SpawningPool SpineCrawler Spire
    SporeCrawler Stalker Stargate Starport SupplyDepot SwarmHost Tempest TemplarArchive Thor
    TwilightCouncil Ultralisk UltraliskCavern Viking Viper VoidRay WarpPrism WidowMine Zealot
    Zergling
"""
KINDS = tuple(_KIND_NAMES.split())
"""Every table has a count of each, so that a model of some games can be asked about others.

Not counted are larvae, eggs and cocoons, add-ons, creep tumours, sensor towers, nydus worms, and
what a unit summons, such as MULEs, locusts and interceptors.
"""

RACE_OF_WORKER = {"Drone": "Zerg", "Probe": "Protoss", "SCV": "Terran"}
BASES = ("CommandCenter", "Hatchery", "Nexus")

_DRONE_BUILDINGS = """
    BanelingNest EvolutionChamber Extractor Hatchery HydraliskDen InfestationPit LurkerDen
    NydusNetwork RoachWarren SpawningPool SpineCrawler Spire SporeCrawler UltraliskCavern
"""
MADE_OF = {
    **dict.fromkeys(_DRONE_BUILDINGS.split(), (1, ("Drone",))),
    "Archon": (2, ("HighTemplar", "DarkTemplar")),
}
"""How many units a kind uses up, and of which kinds, the usual one first.

The events report their death only when it is finished or destroyed, and none if it is cancelled.
Every other morph changes the type of its unit at once.
"""

# What the game adds to the name of a kind: for a stance, for a building on a rich geyser, and for
# the multiplayer version of a campaign's unit. They combine, as in SwarmHostBurrowedMP.
_SUFFIXES = re.compile("(Burrowed|Flying|Lowered|Phasing|Rich|Sieged|SiegeMode|Uprooted|MP)+$")
_OTHER_FORMS = {
    "GhostAlternate": "Ghost",
    "GhostNova": "Ghost",
    "GreaterSpire": "Spire",
    "HellionTank": "Hellion",
    "LiberatorAG": "Liberator",
    "OverlordTransport": "Overlord",
    "PylonOvercharged": "Pylon",
    "ThorAP": "Thor",
    "VikingAssault": "Viking",
    "VikingFighter": "Viking",
    "WarpGate": "Gateway",
}


def kind_of(unit_type: str) -> str:
    """Return the kind that a unit type is a form of. A cocoon is a kind of its own.

    >>> [kind_of(name) for name in ["SiegeTankSieged", "WarpGate", "RavagerCocoon"]]
    ['SiegeTank', 'Gateway', 'RavagerCocoon']
    """
    return _OTHER_FORMS.get(unit_type) or _SUFFIXES.sub("", unit_type)
