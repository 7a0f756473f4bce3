@tool
extends EditorPlugin


func _enable_plugin():
	add_autoload_singleton("Playprint", "res://addons/playprint/client.gd")


func _disable_plugin():
	remove_autoload_singleton("Playprint")
