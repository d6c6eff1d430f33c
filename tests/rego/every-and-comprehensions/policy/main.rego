package main

by_zone := {zone: names |
	some node in input.nodes
	zone := node.zone
	names := sort([other.name | some other in input.nodes; other.zone == zone])
}

all_ready if every node in input.nodes { node.ready }

deny contains "a node is not ready" if not all_ready

deny contains sprintf("%s has only %v", [zone, names]) if {
	some zone, names in by_zone
	count(names) < 2
}

warn contains msg if {
	cores := [node.cores | some node in input.nodes]
	unused := {"a", "b", "c"} - object.keys(by_zone)
	msg := sprintf("%d cores, %v on average, %d at most; unused zones %v", [sum(cores), sum(cores) / 4, max(cores), unused])
}
