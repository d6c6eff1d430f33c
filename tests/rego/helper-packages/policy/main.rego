package main

import data.lib.workload
import data.lib.workload.say as about
import input.metadata

deny contains workload.say(sprintf("%s has no limits", [container.name])) if {
	some container in workload.containers
	not container.resources.limits
}

warn contains about("no namespace") if not metadata.namespace
