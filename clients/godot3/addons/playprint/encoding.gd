extends Reference
# Writes JSON. Godot's own writer rounds numbers, leaves nan, inf and control characters bare,
# and turns a vector into text.

const ID_FIELDS = ["id", "player", "opponent", "handle", "episode", "game", "stroke"]
# Between these sizes, 15 decimals keep at least 12 digits and stay short.
const SMALLEST_PLAIN = 1e-3
const LARGEST_PLAIN = 1e15


func encode(value) -> String:
	var text = "null"
	match typeof(value):
		TYPE_NIL:
			pass
		TYPE_BOOL:
			text = "true" if value else "false"
		TYPE_INT:
			text = str(value)
		TYPE_REAL:
			text = _number(value)
		TYPE_VECTOR2:
			text = _items([value.x, value.y])
		TYPE_VECTOR3:
			text = _items([value.x, value.y, value.z])
		TYPE_RECT2:
			text = _items([value.position.x, value.position.y, value.end.x, value.end.y])
		TYPE_DICTIONARY:
			text = _members(value)
		_:
			# Every type from TYPE_ARRAY on is some kind of array.
			text = _items(value) if typeof(value) >= TYPE_ARRAY else _string(str(value))
	return text


func _number(value: float) -> String:
	if is_nan(value) or is_inf(value):
		return "null"
	var size = abs(value)
	if size == 0.0 or (size >= SMALLEST_PLAIN and size < LARGEST_PLAIN):
		return ("%.15f" % value).rstrip("0").trim_suffix(".")
	var exponent = int(clamp(floor(log(size) / log(10.0)), -300, 300))
	return "%.15fe%d" % [value / pow(10.0, exponent), exponent]


func _string(value: String) -> String:
	var text = value.replace("\\", "\\\\").replace('"', '\\"')
	if text.strip_escapes() != text:
		for code in range(1, 32):
			text = text.replace(char(code), "\\u%04x" % code)
	return '"' + text + '"'


func _items(items) -> String:
	# A position after a time or a kind stands for x and y, as in [kind, position, radius].
	var is_row = items.size() in [2, 3]
	if is_row and typeof(items[1]) == TYPE_VECTOR2 and typeof(items[0]) != TYPE_VECTOR2:
		var row = [items[0], items[1].x, items[1].y]
		return _items(row + [items[2]] if items.size() == 3 else row)
	var parts = PoolStringArray()
	for item in items:
		parts.append(encode(item))
	return "[" + parts.join(",") + "]"


func _members(members: Dictionary) -> String:
	var parts = PoolStringArray()
	for key in members:
		var value = members[key]
		if typeof(value) == TYPE_INT and str(key) in ID_FIELDS:
			value = str(value)
		parts.append(_string(str(key)) + ":" + encode(value))
	return "{" + parts.join(",") + "}"
