extends Reference
# Collects the points of one stroke, as [t, x, y] with t from 0.

var points = []
var _began = 0.0


# `t` is in seconds, by default from the wall clock. A point that is no later is left out.
func add(position: Vector2, t: float = NAN) -> void:
	if is_nan(t):
		t = OS.get_ticks_usec() / 1e6
	if points.empty():
		_began = t
	elif t - _began <= points.back()[0]:
		return
	points.append([t - _began, position.x, position.y])
