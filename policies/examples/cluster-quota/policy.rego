package main

size(pool) := 0 if {
	pool.action in {"delete", "forget"}
} else := pool.max if {
	pool.max != null
} else := pool.planned if {
	pool.autoscaled != true
} else := "unknown"

deny_over_quota contains {"msg": msg, "address": cluster.address} if {
	some cluster in data.poolguard.clusters
	total := sum([size(pool) | some pool in cluster.pools; is_number(size(pool))])
	total > data.poolguard.settings.max_nodes
	msg := sprintf("the cluster may grow to %d nodes, and its quota is %d", [total, data.poolguard.settings.max_nodes])
}

warn_size_unknown contains {"msg": "the pool's size is not known, so the quota leaves it out", "address": pool.address} if {
	some pool in data.poolguard.pools
	size(pool) == "unknown"
}
