package main

deny contains sprintf("bad label %q", [key]) if {
	some key, _ in input.metadata.labels
	not regex.match(`^[\w-.]{1,63}$`, key)
}

deny contains sprintf("%s was not rendered", [key]) if {
	some key, value in input.data
	regex.match(`{{.*}}`, value)
}

warn contains sprintf("account %s in %s", [groups[2], groups[1]]) if {
	some groups in regex.find_all_string_submatch_n(`(?i)ARN:aws:(\w+)::(\d{12})`, input.data.role, -1)
}

warn contains sprintf("%v", [regex.split(`\s*,\s*`, input.data.hosts)])

warn contains regex.replace(input.data.role, `\d{8}(\d{4})`, "...$1")
