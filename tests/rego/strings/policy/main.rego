package main

deny contains sprintf("%s is not on a trusted registry", [input.image]) if {
	not strings.any_prefix_match(input.image, data.registries.images.trusted)
}

warn contains concat(" ", [upper(repository), trim_prefix(tag, "v"), format_int(indexof(input.image, "/"), 2)]) if {
	[repository, tag] := split(input.image, ":")
}

warn contains strings.replace_n({"<": "&lt;", "&": "&amp;", "l": "L"}, trim_space(input.title))

warn contains sprintf("%d dots, %s", [strings.count(input.image, "."), strings.reverse(substring(input.title, 1, 4))])
