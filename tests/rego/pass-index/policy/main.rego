package main

sizes(name) := [pool.size | some pool in input.pools; pool.name == name]

deny contains sprintf("%s: %v", [name, [count(list), max(list), count(members), count(by_position)]]) if {
	some name in input.names
	list := [pool.size | some pool in input.pools; pool.name == name]
	members := {pool.size | some pool in input.pools; name == pool.name}
	by_position := {at: pool | some at, pool in input.pools; upper(pool.name) == upper(name)}
}

deny contains sprintf("a group may be empty: %v", [sizes("none")])

deny contains sprintf("with has its own groups: %v", [[plain, replaced]]) if {
	plain := sizes("a")
	replaced := sizes("a") with input.pools as [{"name": "a", "size": 7}]
}

deny contains sprintf("a key that the body cannot bind: %v", [found]) if {
	some name in input.names
	found := [pool.size | some pool in input.pools; startswith(pool.name, name)]
}

deny contains sprintf("many keys: %v", [found]) if {
	found := [names |
		some size in numbers.range(30, 1)
		names := {pool.name | some pool in input.pools; pool.size == size}
	]
}
