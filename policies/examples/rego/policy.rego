package main

limit := object.get(data.poolguard.settings, "max_nodes", 50)

# A number is null when it is unset, and "unknown" when the input does not tell.
size(numbers, _) := numbers.max if numbers.max != null

size(numbers, nodes) := nodes if numbers.max == null

above_limit(nodes) if {
	is_number(nodes)
	nodes > limit
}

excess(pool) := sprintf("%d nodes", [nodes]) if {
	nodes := size(pool, pool.planned)
	above_limit(nodes)
}

# Where a pool counts per zone and its zones are unknown, one zone may be too large already.
excess(pool) := sprintf("%d nodes in each zone", [nodes]) if {
	size(pool, pool.planned) == "unknown"
	nodes := size(pool.per_zone, pool.per_zone.count)
	above_limit(nodes)
}

is_open_ended(pool) if size(pool, pool.planned) == "unknown"

is_open_ended(pool) if {
	pool.autoscaled == true
	pool.max == null
	pool.planned != null
}

deny_pool_too_large contains result if {
	some pool in data.poolguard.pools
	result := {
		"msg": sprintf("the pool may grow to %s, and the limit is %d", [excess(pool), limit]),
		"address": pool.address,
		"path": pool.paths.max,
	}
}

warn_pool_size_unknown contains result if {
	some pool in data.poolguard.pools
	is_open_ended(pool)
	not excess(pool)
	result := {"msg": "the pool's largest size is not known", "address": pool.address, "path": pool.paths.max}
}
