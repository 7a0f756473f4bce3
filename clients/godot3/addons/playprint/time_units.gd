extends Reference
# A Stroke is in seconds. Other times are in the call's unit, the client's, or else the model's.

const Stroke = preload("stroke.gd")

# These calls take `time_unit` if they have one of these arguments. Those of decisions have none.
const TIMED_CALLS = "learn strokes predict paths identify record infer segment observe"
const TIMED_ARGUMENTS = ["points", "strokes", "start", "rows", "t"]


# The arguments as they are sent. `unit` is the client's, or null.
static func stated(call_name: String, args: Dictionary, unit) -> Dictionary:
	var copy = args.duplicate()
	if call_name == "act_many" and args.get("bots") is Array:
		copy["bots"] = []
		for bot in args["bots"]:
			copy["bots"].append(_stating(bot.duplicate(), unit) if bot is Dictionary else bot)
	elif call_name == "act":
		# A decision model's ghost acts too, but has no time, and refuses a unit.
		if args.get("state") is Dictionary and args["state"].has("t"):
			return _stating(copy, unit)
	elif call_name in TIMED_CALLS.split(" "):
		if _has_stroke(args):
			copy["time_unit"] = "s"
		for field in TIMED_ARGUMENTS:
			if args.has(field):
				return _stating(copy, unit)
	return copy


static func _stating(args: Dictionary, unit) -> Dictionary:
	if unit != null and not args.has("time_unit"):
		args["time_unit"] = unit
	return args


static func _has_stroke(args: Dictionary) -> bool:
	if args.get("strokes") is Array:
		for points in args["strokes"]:
			if Stroke.has_made(points):
				return true
	return Stroke.has_made(args.get("points"))
