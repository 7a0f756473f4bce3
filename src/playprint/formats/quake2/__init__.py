"""Quake II demos (`.dm2`): what a server sent to one player, in network protocol 34."""
