tool
extends EditorPlugin


func enable_plugin():
	add_autoload_singleton("Playprint", "res://addons/playprint/client.gd")


func disable_plugin():
	remove_autoload_singleton("Playprint")
