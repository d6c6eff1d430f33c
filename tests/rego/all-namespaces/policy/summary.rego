package summary

warn contains sprintf("%s objects", [name]) if {
	some name
	count(data.checks[name].deny) > 0
}
