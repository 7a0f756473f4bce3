"""The navigation graph: the cells of a map that people have been in, and the ways between them."""

from dataclasses import dataclass

from playprint.bots.live.clips import Points
from playprint.bots.live.graph import Graph
from playprint.kernels import Floats, Ints


@dataclass(frozen=True, eq=False)
class NavGraph:
    """A node is a cell that somebody has been in. Nodes are in order of their cell's x, y and z.

    Attributes:
        height_weight: Being above or below a place counts this much more than being beside it.
        node: The node of each recorded row.
        visits: The number of rows in each node.
        centres: The mean x, y and z of those rows. `places` is the same in the plane.
        entrances: For the two nodes of each teleport, a place to run at so as to be taken by it.
    """

    cell: float
    height_weight: float
    node: Ints
    visits: Ints
    centres: Floats
    places: Points
    graph: Graph
    entrances: dict[tuple[int, int], complex]
