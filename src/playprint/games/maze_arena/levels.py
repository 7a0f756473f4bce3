"""The built-in levels. Each offers several ways of about equal length, so that routes differ."""

from playprint.games.maze_arena.layout import Layout

_MAZE = """
    #############
    #.....#...#G#
    #.###...#.#.#
    #...#.###...#
    #.#...#...#.#
    #S###...###.#
    #.....#.....#
    #.#.###.#.###
    #.#.....#...#
    #S..#S###.#.#
    #############
"""
# The weapon is nearer to every start than the armour, and the way to the goal leads over it.
_EXTENDED_MAZE = """
    #############
    #.....#.....#
    #.###...#A#.#
    #...#.###...#
    #.#.......#.#
    #S###.#.#...#
    #.......###.#
    #S#.#W#.....#
    #.#.#.#.#.#.#
    #S..#G#.....#
    #############
"""
_COURTYARD = """
    ###############
    #S.....#.....S#
    #.##.#...#.##.#
    #.#..##.##.A#.#
    #...#.....#...#
    ##.##.#...##.##
    #.......#.....#
    #.#.#.....#.#.#
    #.#W###.###.#.#
    #.#.........#.#
    #.###.###.###.#
    #S...........S#
    ###############
"""

LAYOUTS = {
    "maze": Layout(_MAZE),
    "extended-maze": Layout(_EXTENDED_MAZE),
    "courtyard": Layout(_COURTYARD),
}
LEVELS = tuple(LAYOUTS)
"""The names of the levels."""
