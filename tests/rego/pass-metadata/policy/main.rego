# METADATA
# title: Storage rules
package main

# METADATA
# title: Claims name a class
# description: |
#   The default class differs between clusters.
# custom:
#   id: STO-1
#   kinds: [PersistentVolumeClaim]
deny contains result if {
	rule := rego.metadata.rule()
	input.kind in rule.custom.kinds
	not input.spec.storageClassName
	result := {"msg": sprintf("%s: %s", [rule.custom.id, rule.title]), "severity": "high"}
}

# METADATA
# title: Shared volumes are slow
warn contains rego.metadata.rule().title if "ReadWriteMany" in input.spec.accessModes

warn contains sprintf("no annotations: %v", [rego.metadata.rule()])
