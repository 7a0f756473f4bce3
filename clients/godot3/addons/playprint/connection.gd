extends Reference
# One attempt at a WebSocket. Nothing here waits.

const BUFFER_SETTING = "network/limits/websocket_client/max_%s_buffer_kb"
# Godot's default is 64 KB. An export is up to 50 MB, and sizes are powers of two.
const BUFFER_KB = {"in": 65536, "out": 2048}

var opened = false
var ending = ""  # Why it ended, or empty while it lasts.
var _socket
var _address
var _headers = PoolStringArray()
var _lookup = IP.RESOLVER_INVALID_ID
var _answers = []


func _init(address: String, token: String, inbound_kb: int = BUFFER_KB["in"]):
	_address = address
	if token != "" and OS.has_feature("JavaScript"):
		_address += "?token=" + token.percent_encode()
	elif token != "":
		_headers.append("Authorization: Bearer " + token)
	_socket = _roomy_socket({"in": inbound_kb, "out": BUFFER_KB["out"]})
	_socket.connect("connection_established", self, "_on_opened")
	_socket.connect("data_received", self, "_on_data")
	_socket.connect("server_close_request", self, "_on_close_request")
	_socket.connect("connection_closed", self, "_on_closed")
	_socket.connect("connection_error", self, "_on_closed", [false])
	# connect_to_url would wait for a host name, unless it is in Godot's cache by then.
	var host = address.trim_prefix("ws://").trim_prefix("wss://").split("/")[0].split(":")[0]
	if host.is_valid_ip_address() or host.begins_with("[") or OS.has_feature("JavaScript"):
		_dial()
	else:
		_lookup = IP.resolve_hostname_queue_item(host)


# Returns the messages that have arrived.
func poll() -> Array:
	if _lookup == IP.RESOLVER_INVALID_ID:
		_socket.poll()
	elif IP.get_resolve_item_status(_lookup) == IP.RESOLVER_STATUS_DONE:
		_end_lookup()
		_dial()
	elif IP.get_resolve_item_status(_lookup) != IP.RESOLVER_STATUS_WAITING:
		ending = "the server's name was not found"
	var answers = _answers
	_answers = []
	return answers


# Returns false if there is no room for the message yet.
func send(message: PoolByteArray) -> bool:
	var peer = _socket.get_peer(1)
	return peer.is_connected_to_host() and peer.put_packet(message) == OK


func close() -> void:
	_end_lookup()
	_socket.disconnect_from_host()


# The sizes are given as project settings, which the game's own sockets read too.
func _roomy_socket(kb: Dictionary) -> WebSocketClient:
	var before = {}
	for way in kb:
		before[way] = ProjectSettings.get_setting(BUFFER_SETTING % way)
		ProjectSettings.set_setting(BUFFER_SETTING % way, int(max(before[way], kb[way])))
	var socket = WebSocketClient.new()
	for way in before:
		ProjectSettings.set_setting(BUFFER_SETTING % way, before[way])
	return socket


func _end_lookup() -> void:
	if _lookup != IP.RESOLVER_INVALID_ID:
		IP.erase_resolve_item(_lookup)
	_lookup = IP.RESOLVER_INVALID_ID


func _dial() -> void:
	if _socket.connect_to_url(_address, PoolStringArray(), false, _headers) != OK:
		_on_closed(false)


func _on_opened(_protocol) -> void:
	_socket.get_peer(1).set_write_mode(WebSocketPeer.WRITE_MODE_TEXT)
	if not OS.has_feature("JavaScript"):
		_socket.get_peer(1).set_no_delay(true)
	opened = true


func _on_data() -> void:
	_answers.append(parse_json(_socket.get_peer(1).get_packet().get_string_from_utf8()))


func _on_close_request(_code, reason) -> void:
	ending = reason


func _on_closed(_cleanly) -> void:
	if ending == "":
		ending = "the connection was lost" if opened else "the server is away, or refused the token"
