extends Node
# A client for `playprint serve`: one WebSocket, which is opened again whenever it breaks.
# See docs/clients.md and docs/routes.md.

# After the first attempt to connect, and at each change.
signal status_changed(connected, reason)
# Every call that fails. With nothing connected to this signal, a failure is a warning.
signal failed(reply)
# Each of the server's warnings. With nothing connected to this signal, it is Godot's warning.
signal warned(call_name, message)

const Connection = preload("connection.gd")
const Encoding = preload("encoding.gd")
const Stroke = preload("stroke.gd")
const TimeUnits = preload("time_units.gd")

const FIRST_RETRY_SECONDS = 0.25
const LONGEST_RETRY_SECONDS = 4.0
const MESSAGE_BYTES = 1000000  # The server hangs up on a larger message.
const NO_ANSWER = 0
const SUCCESS = 200
const EXPIRED = 401
const TOO_LARGE = 413
const TOO_FAST = 429
const BUSY = 503
const PLAYERS_TOKEN = "eyJ*.*.*"  # A JWT.

var outbox_limit = 1000
# How long the server may owe an answer before the connection is remade.
var timeout_seconds = 30.0
var connected = false
# The unit of the times in calls that state none: "s", "ms", ..., or a tick rate.
var time_unit = null
# The largest answer, from the next connection on. The default holds any export.
var inbound_buffer_kb = 65536

var _address = ""
var _token = ""
var _connection = null
var _encoding = Encoding.new()
var _calls = {}  # Unanswered calls by id, oldest first.
var _finished = []
var _last_id = 0
var _announced = false
var _retry_at = 0.0
var _retry_seconds = FIRST_RETRY_SECONDS
var _silent_since = 0.0
var _rate_limited = false  # The connection was made with a player's token.
# Above 0 from a 429 or 503 until the server accepts from the outbox again.
var _back_off_seconds = 0.0
# For ids. randi would repeat them in a game that sets a seed, and Godot 3's web builds lack Crypto.
var _random = RandomNumberGenerator.new()


# A call on its way. `done` passes {call, result, error, status}; error is empty on success.
class Pending:
	extends Reference
	signal done(reply)
	var id = ""
	var name = ""
	var message = PoolByteArray()
	var kept = false
	var sent = false
	var not_before = 0.0
	var reply = {}


func _init():
	_random.randomize()
	pause_mode = PAUSE_MODE_PROCESS


func _process(_delta):
	if _connection != null:
		_read_connection()
	elif _address != "" and _now() >= _retry_at:
		_connect()
	_send_waiting()
	# Signals come last, and never before the caller has had the time to connect to them.
	var finished = _finished
	_finished = []
	for pending in finished:
		if pending.reply.error != "":
			_report(pending.reply)
		elif pending.reply.result is Dictionary:
			_report_warnings(pending.reply)
		pending.emit_signal("done", pending.reply)


# `url` is the address that `playprint serve` printed.
func open(url: String, token: String = "") -> void:
	if _connection != null:
		_drop("the client was opened again")
	_address = _address_of(url, OS.get_name())
	_token = token
	_connect()


# Use this token from the next connection on. The present one and the outbox stay.
func set_token(token: String) -> void:
	_token = token


# Hang up. Whatever is unanswered fails, the outbox too.
func close() -> void:
	_address = ""
	_drop("the client is closed")


# Make any call, once. It fails with status 0 if the server cannot be reached.
func request(call_name: String, model: String = "", args: Dictionary = {}) -> Pending:
	return _ask(call_name, model, args, false)


func predict(model: String, args: Dictionary) -> Pending:
	return request("predict", model, args)


# `act` for each of [{handle, state, others?}], in one message. The result's `actions` has, in
# the same order, {action, arrived} or else {error, status}.
func act_many(bots: Array) -> Pending:
	return request("act_many", "", {"bots": bots})


# Send a stroke, {player, points, objects?, context?}, or a decision,
# {player, action, episode?, state?, options?}, again and again until it is acknowledged.
func learn(model: String, args: Dictionary) -> Pending:
	return _ask("learn", model, _with_id(args), true)


# Send {player, rows}, again and again until it is acknowledged.
func record(model: String, table: Dictionary) -> Pending:
	return _ask("record", model, _with_id(table), true)


# How many strokes, decisions and records wait in the outbox.
func unacknowledged() -> int:
	var count = 0
	for pending in _calls.values():
		count += int(pending.kept)
	return count


func _address_of(url: String, system: String) -> String:
	var address = url.replace("http://", "ws://").replace("https://", "wss://").rstrip("/") + "/v1/ws"
	# On Windows, Godot tries localhost as ::1 first, and waits 20 seconds or more to give that up.
	var is_local = address.begins_with("ws://localhost:") or address.begins_with("ws://localhost/")
	if system == "Windows" and is_local:
		return "ws://127.0.0.1" + address.trim_prefix("ws://localhost")
	return address


func _now() -> float:
	return OS.get_ticks_msec() / 1000.0


func _with_id(args: Dictionary) -> Dictionary:
	var copy = args.duplicate()
	if copy.get("id") == null:
		# The seed may depend on no more than the time since the start, so the date is added.
		var date = OS.get_unix_time()
		copy["id"] = "%d-%d-%d" % [date, _random.randi(), _random.randi()]
	return copy


func _ask(call_name: String, model: String, args: Dictionary, kept: bool) -> Pending:
	_last_id += 1
	var pending = Pending.new()
	pending.id = str(_last_id)
	pending.name = call_name
	pending.kept = kept
	var message = {"id": pending.id, "call": call_name}
	message["args"] = TimeUnits.stated(call_name, args, time_unit)
	if model != "":
		message["model"] = model
	pending.message = _encoding.encode(message).to_utf8()
	if _address == "":
		_finish(pending, NO_ANSWER, "the client is closed; call open first")
	elif pending.message.size() > MESSAGE_BYTES:
		_finish(pending, TOO_LARGE, "the message is too large; send it in parts")
	elif kept and unacknowledged() >= outbox_limit:
		_finish(pending, NO_ANSWER, "the outbox is full, at %d" % outbox_limit)
	else:
		_calls[pending.id] = pending
		_send_waiting()
	return pending


func _connect() -> void:
	_rate_limited = _token.match(PLAYERS_TOKEN)
	_connection = Connection.new(_address, _token, inbound_buffer_kb)
	_silent_since = _now()


func _oldest_sent():
	for pending in _calls.values():
		if pending.sent:
			return pending
	return null


# Where a refusal is likely, the outbox goes one by one, so that none overtakes a refused one.
func _send_waiting() -> void:
	if not connected:
		return
	if _oldest_sent() == null:
		_silent_since = _now()
	var one_by_one = _rate_limited or _back_off_seconds > 0.0
	var held = false
	for pending in _calls.values():
		held = held or _now() < pending.not_before
		if not pending.sent and not (pending.kept and held):
			pending.sent = _connection.send(pending.message)
			if not pending.sent:
				return
		held = held or (pending.kept and one_by_one)


func _back_off(refused: Pending) -> void:
	for pending in _calls.values():
		if _now() < pending.not_before:
			return
	_back_off_seconds = clamp(2.0 * _back_off_seconds, FIRST_RETRY_SECONDS, LONGEST_RETRY_SECONDS)
	refused.not_before = _now() + _back_off_seconds


func _read_connection() -> void:
	for answer in _connection.poll():
		_receive(answer)
	var owed = not connected or _oldest_sent() != null
	if _connection.ending != "":
		_drop(_connection.ending)
	elif _connection.opened and not connected:
		_set_status(true, "")
	elif owed and _now() - _silent_since > timeout_seconds:
		_drop("the server did not answer in time")


func _receive(answer: Dictionary) -> void:
	_silent_since = _now()
	_retry_seconds = FIRST_RETRY_SECONDS
	# Answers come in order, so one without an id refuses the oldest message as unreadable.
	var pending = _oldest_sent() if answer.get("id") == null else _calls.get(answer.id)
	if pending == null:
		return
	pending.sent = false
	var status = int(answer.get("status", SUCCESS))
	if not answer.has("error"):
		if pending.kept:
			_back_off_seconds = 0.0
		_finish(pending, SUCCESS, "", answer.get("result"))
	elif pending.kept and status in [TOO_FAST, BUSY]:
		_back_off(pending)
	elif not pending.kept or status != EXPIRED:
		_finish(pending, status, answer.error)
	if status == EXPIRED:
		# The server reads a token only when a connection is made.
		_connection.ending = answer.error


func _finish(pending: Pending, status: int, error: String, result = null) -> void:
	_calls.erase(pending.id)
	pending.reply = {"call": pending.name, "result": result, "error": error, "status": status}
	_finished.append(pending)


func _report(reply: Dictionary) -> void:
	if get_signal_connection_list("failed").empty():
		push_warning("playprint: %s: %s" % [reply["call"], reply.error])
	emit_signal("failed", reply)


func _report_warnings(reply: Dictionary) -> void:
	for message in reply.result.get("warnings", []):
		if get_signal_connection_list("warned").empty():
			push_warning("playprint: %s: %s" % [reply["call"], message])
		emit_signal("warned", reply["call"], message)


func _drop(reason: String) -> void:
	if _connection != null:
		_connection.close()
	_connection = null
	for pending in _calls.values():
		if pending.kept and _address != "":
			pending.sent = false
		else:
			_finish(pending, NO_ANSWER, reason)
	_retry_at = _now() + _retry_seconds
	_retry_seconds = min(2.0 * _retry_seconds, LONGEST_RETRY_SECONDS)
	_set_status(false, reason)


func _set_status(up: bool, reason: String) -> void:
	var changed = connected != up or not _announced
	connected = up
	_announced = true
	if changed:
		emit_signal("status_changed", up, reason)
