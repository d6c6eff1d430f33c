package main

import future.keywords.every
import future.keywords.in

deny[msg] {
	some rule in input.rules
	every verb in ["get", "delete"] {
		verb in rule.verbs
	}
	msg := sprintf("%s can read and delete %s", [input.metadata.name, concat(", ", rule.resources)])
}
