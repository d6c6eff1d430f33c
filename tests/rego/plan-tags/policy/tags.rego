package terraform.tags

deny contains sprintf("%s lacks %s", [change.address, concat(", ", missing)]) if {
	some change in input.resource_changes
	"create" in change.change.actions
	missing := {tag | some tag in data.tags.required} - {tag | some tag, _ in change.change.after.tags}
	count(missing) > 0
}

warn contains sprintf("%s is destroyed", [change.address]) if {
	some change in input.resource_changes
	change.change.actions == ["delete"]
}
