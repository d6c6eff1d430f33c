package main

rules contains {"address": change.address, "rule": rule} if {
	some change in input.resource_changes
	change.type == "aws_security_group"
	some rule in change.change.after.ingress
}

deny contains sprintf("%s opens %s", [found.address, block]) if {
	some found in rules
	some block in found.rule.cidr_blocks
	not net.cidr_contains("10.0.0.0/8", block)
}

warn contains sprintf("%s opens %d ports", [found.address, ports]) if {
	some found in rules
	ports := (found.rule.to_port - found.rule.from_port) + 1
}

warn contains sprintf("%v reach the database subnet", [net.cidr_expand(block)]) if {
	some block in rules[_].rule.cidr_blocks
	net.cidr_is_valid(block)
	net.cidr_intersects(block, "10.9.0.0/24")
}
