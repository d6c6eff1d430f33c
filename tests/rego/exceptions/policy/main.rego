package main

deny_host_network contains sprintf("%s uses the host network", [input.metadata.name]) if input.spec.hostNetwork

violation_host_pid contains {"msg": sprintf("%s sees host processes", [input.metadata.name])} if input.spec.hostPID

warn_unowned contains sprintf("%s has no owner", [input.metadata.name]) if not input.metadata.labels.owner

denylist contains "this is not a check"

exception contains ["host_network", "unowned"] if input.metadata.namespace == "kube-system"
