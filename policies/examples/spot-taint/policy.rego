package main

untainted contains pool if {
	some pool in data.poolguard.pools
	not pool.action in {"delete", "forget"}
	pool.spot != false
	count([taint | some taint in pool.taints; taint.effect in {"NoSchedule", "NoExecute"}]) == 0
}

is_certain(pool) if {
	pool.spot == true
	not "unknown" in pool.taints
}

deny_untainted_spot contains {"msg": msg, "address": pool.address, "path": pool.paths.pool} if {
	some pool in untainted
	is_certain(pool)
	msg := "a pool of spot machines needs a taint that keeps other pods away"
}

warn_spot_unknown contains {"msg": "the pool may have spot machines with no taint", "address": pool.address} if {
	some pool in untainted
	not is_certain(pool)
}
