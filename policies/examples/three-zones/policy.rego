package main

production contains pool if {
	some pool in data.poolguard.pools
	not pool.action in {"delete", "forget"}
	some text in [pool.cluster, pool.input]
	contains(text, "prod")
}

deny_too_few_zones contains {"msg": msg, "address": pool.address, "path": pool.paths.pool} if {
	some pool in production
	pool.max_zones in {0, 1, 2}
	msg := sprintf("a pool in production needs 3 zones, and this one has at most %d", [pool.max_zones])
}

warn_zones_unknown contains {"msg": "the pool's zones are not known", "address": pool.address} if {
	some pool in production
	not pool.max_zones in {0, 1, 2}
	"unknown" in pool.zone_names
}
