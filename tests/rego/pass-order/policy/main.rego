package main

off := {"x"}

deny contains sprintf("a negation waits: %s", [name]) if {
	not off[pool.name]
	pool = {"name": name}
	input.pools[name]
}

deny contains sprintf("a comprehension waits: %v", [[size, found]]) if {
	found = [name | input.pools[name] == size]
	size = input.sizes[_]
}

deny contains sprintf("the order of results: %v", [[[a, b] | a = input.sizes[_] + b; b = input.sizes[_] * 10]])
