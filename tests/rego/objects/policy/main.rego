package main

effective := object.union_n([{"log": {"level": "info", "json": true}}, input.team, input.service])

deny contains sprintf("logging is %v", [effective.log]) if not object.subset(effective, {"log": {"level": "info"}})

deny contains sprintf("unknown keys %v", [object.keys(object.remove(effective, {"log", "port"}))])

warn contains sprintf("timeout %v", [object.get(effective, ["http", "timeout"], "unset")])

warn contains sprintf("%v", [json.patch(object.filter(effective, ["port"]), [{"op": "add", "path": "/tls", "value": true}])])
