package main

deny contains sprintf("plain HTTP at %v", [path]) if {
	walk(input, [path, value])
	startswith(value, "http://")
}

warn contains sprintf("debug is on in %s", [concat(".", path)]) if {
	[path, value] := walk(input)
	value.debug == true
}
