extends SceneTree
# A stand-in for a Godot 3 game, which does what test_clients.py orders through files.

const Playprint = preload("res://addons/playprint/client.gd")

var client
var next = 0


func _initialize():
	Engine.target_fps = 100
	paused = true  # A pause menu must not hold telemetry up.


func _idle(_delta):
	var file = File.new()
	while file.open("res://%d.json" % next, File.READ) == OK:
		next += 1
		var order = parse_json(file.get_as_text())
		var pending = call("_" + order.verb, order)
		if pending != null:
			_tell_reply(pending, order.number)


func _tell(happening):
	var events = File.new()
	events.open("res://events.jsonl", File.READ_WRITE)
	events.seek_end()
	events.store_line(Playprint.Encoding.new().encode(happening))
	events.close()


func _tell_reply(pending, number):
	var reply = yield(pending, "done")
	reply["order"] = number
	_tell(reply)


func _tell_status(connected, reason):
	_tell({"connected": connected, "reason": reason})


func _tell_warning(call_name, warning):
	_tell({"call": call_name, "warning": warning})


func _open(order):
	client = Playprint.new()
	root.add_child(client)
	client.outbox_limit = order.limit
	client.timeout_seconds = order.timeout
	client.connect("status_changed", self, "_tell_status")
	client.connect("warned", self, "_tell_warning")
	client.time_unit = order.unit
	client.open(order.url, order.token)


func _set_token(order):
	client.set_token(order.token)


func _act_many(order):
	return client.act_many(order.args.bots)


func _dial_on_windows(order):
	_tell({"order": order.number, "address": client._address_of(order.url, "Windows")})


func _close(_order):
	client.close()


func _call(order):
	return client.request(order.name, order.model if order.model else "", order.args)


func _predict(order):
	return client.predict(order.model, order.args)


func _learn(order):
	return client.learn(order.model, order.args)


func _record(order):
	return client.record(order.model, order.args)


func _drawn(points):
	var stroke = Playprint.Stroke.new()
	for point in points:
		stroke.add(Vector2(point[1], point[2]), point[0])
	return stroke.points


func _draw(order):
	order.args.points = _drawn(order.args.points)
	return _learn(order)


func _identify_copy(order):
	var strokes = [_drawn(order.args.points).duplicate()]
	return client.request("identify", order.model, {"strokes": strokes})


func _learn_as_number(order):
	order.args.player = int(order.args.player)
	return _learn(order)


func _predict_from_nan(order):
	return client.predict(order.model, {"start": Vector2(NAN, INF), "goal": Vector2(1, 1)})


func _predict_in_rect(order):
	var query = {"start": Vector2(9, 0), "goal": Vector2(99, 0), "bounds": Rect2(9, -1, 90, 2)}
	return client.predict(order.model, query)


func _learn_vectors(order):
	var points = [[0, Vector2(0, 0)], [0.5, Vector2(4, 2.5)], [1, Vector2(8, 0)]]
	var objects = [["ship", Vector2(3, 4)], ["ship", Vector2(5, 6), 2]]
	return client.learn(order.model, {"player": "vectors", "points": points, "objects": objects})
