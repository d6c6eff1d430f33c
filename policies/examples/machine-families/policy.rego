package main

deny_machine_family contains {"msg": msg, "address": pool.address, "path": pool.paths.pool} if {
	some pool in data.poolguard.pools
	not pool.action in {"delete", "forget"}
	some machine in pool.machine_types
	machine != "unknown"
	not strings.any_prefix_match(machine, data.poolguard.settings.allowed)
	msg := sprintf("%s is not of an allowed machine family", [machine])
}

warn_machines_unknown contains {"msg": "the pool may run machines of any family", "address": pool.address} if {
	some pool in data.poolguard.pools
	not pool.action in {"delete", "forget"}
	"unknown" in pool.machine_types
}
