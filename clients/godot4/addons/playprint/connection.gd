extends RefCounted
# One attempt at a WebSocket. Nothing here waits.

# Godot's default is 64 KB. An export is up to 50 MB, and sizes are powers of two.
const INBOUND_BYTES = 64 << 20
const OUTBOUND_BYTES = 2 << 20

var opened = false
var ending = ""  # Why it ended, or empty while it lasts.
var _socket = WebSocketPeer.new()


func _init(address: String, token: String, inbound_kb: int = INBOUND_BYTES >> 10):
	if token != "" and OS.has_feature("web"):
		address += "?token=" + token.uri_encode()
	elif token != "":
		_socket.handshake_headers = PackedStringArray(["Authorization: Bearer " + token])
	_socket.inbound_buffer_size = inbound_kb << 10
	_socket.outbound_buffer_size = OUTBOUND_BYTES
	if _socket.connect_to_url(address) != OK:
		_end()


# Returns the messages that have arrived.
func poll() -> Array:
	_socket.poll()
	var answers = []
	while _socket.get_available_packet_count() > 0:
		answers.append(JSON.parse_string(_socket.get_packet().get_string_from_utf8()))
	if _socket.get_ready_state() == WebSocketPeer.STATE_OPEN:
		opened = true
	elif _socket.get_ready_state() == WebSocketPeer.STATE_CLOSED:
		_end()
	return answers


# Returns false if there is no room for the message yet.
func send(message: PackedByteArray) -> bool:
	if _socket.get_ready_state() != WebSocketPeer.STATE_OPEN:
		return false
	if _socket.get_current_outbound_buffered_amount() + message.size() >= OUTBOUND_BYTES:
		return false
	return _socket.send(message, WebSocketPeer.WRITE_MODE_TEXT) == OK


func close() -> void:
	_socket.close()


func _end() -> void:
	ending = _socket.get_close_reason()
	if ending == "":
		ending = "the connection was lost" if opened else "the server is away, or refused the token"
