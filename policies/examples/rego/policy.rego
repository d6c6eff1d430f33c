package main

limit := object.get(data.poolguard.settings, "max_nodes", 50)

# A number is null when it is unset, and "unknown" when only the apply will tell.
size(pool) := pool.max if pool.max != null

size(pool) := pool.planned if pool.max == null

deny_pool_too_large contains result if {
	some pool in data.poolguard.pools
	is_number(size(pool))
	size(pool) > limit
	result := {
		"msg": sprintf("the pool may grow to %d nodes, and the limit is %d", [size(pool), limit]),
		"address": pool.address,
		"path": pool.paths.max,
	}
}

warn_pool_size_unknown contains result if {
	some pool in data.poolguard.pools
	size(pool) == "unknown"
	result := {"msg": "the pool's size is not known yet", "address": pool.address}
}
