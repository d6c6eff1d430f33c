package main

deny contains sprintf("arrays: %v", [[x, y]]) if [x, input.a] = [input.b, y]

deny contains sprintf("one binds the other: %v", [[x, y]]) if [x, y] = [y, input.a]

deny contains sprintf("objects: %v", [[x, y]]) if {
	{"a": x, "b": [input.b]} = {"b": [y], "a": input.a}
}
