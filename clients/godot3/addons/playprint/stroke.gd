extends Reference
# Collects the points of one stroke, as [t, x, y] with t in seconds from 0.

# An array cannot be marked, and may outlive its stroke. So the client knows a stroke's points by
# how they begin, and the beginnings are kept in the engine's metadata, which all scripts share.
const BEGINNINGS = "playprint_stroke_beginnings"
const MOST_BEGINNINGS = 20000  # Two for each stroke, and a few MB in all.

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
	if points.size() <= 2:
		_remember_beginning()


# Whether these are the points of a Stroke, or a copy of them.
static func has_made(rows) -> bool:
	if not rows is Array or not Engine.has_meta(BEGINNINGS):
		return false
	return rows.size() > 0 and Engine.get_meta(BEGINNINGS).has(_beginning(rows))


static func _beginning(rows: Array) -> String:
	return str(rows[0]) + (str(rows[1]) if rows.size() > 1 else "")


func _remember_beginning() -> void:
	if not Engine.has_meta(BEGINNINGS):
		Engine.set_meta(BEGINNINGS, {})
	var known = Engine.get_meta(BEGINNINGS)
	# It goes to the end, also if it was known.
	known.erase(_beginning(points))
	known[_beginning(points)] = true
	if known.size() > MOST_BEGINNINGS:
		for oldest in known:
			known.erase(oldest)
			break
