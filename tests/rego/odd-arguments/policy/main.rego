package main

# Each call is in a comprehension, so that an undefined one shows as [].
warn contains sprintf("text %v: %v", [s, answers]) if {
	some s in input.texts
	answers := [
		[x | x := [upper(s), lower(s), strings.reverse(s), trim_space(s), count(s)]],
		[x | x := [split(s, ""), substring(s, 1, 2), indexof(s, "e"), indexof_n(s, "aa"), strings.count(s, "")]],
		[x | x := [urlquery.encode(s), base64url.encode_no_pad(s), json.marshal(s)]],
		[x | x := [crypto.md5(s), crypto.sha1(s), crypto.hmac.sha512(s, "key")]],
		[x | x := urlquery.decode_object(s)],
		[x | x := base64.decode(s)],
		[x | x := uuid.parse(s)],
		[x | x := semver.compare(s, "1.2.3")],
	]
}

warn contains sprintf("format %s: %s", [format, sprintf(format, [value])]) if {
	some format in ["%v", "%d", "%5s|", "%q", "%.2f", "%+06d", "%T"]
	some value in [33, -2.5, "é\u0007", [1, "a"], null]
}

warn contains sprintf("pair %v %v: %v", [a, b, answers]) if {
	values := array.concat(input.collections, [{1, 2}, set()])
	some a in values
	some b in values
	answers := [
		[x | x := object.subset(a, b)],
		[x | x := object.union(a, b)],
		[x | x := object.get(a, b, "none")],
		[x | x := object.filter(a, b)],
		[x | x := json.filter(a, b)],
		[x | x := json.remove(a, b)],
	]
}

warn contains sprintf("patch %v: %v", [patch, [x | x := json.patch({"a": [1, 2], "s": {"x"}}, [patch])]]) if {
	some op in ["add", "remove", "replace", "move", "test"]
	some path in ["/a/0", "/a/-", "/a/01", "/s/x", "/b/c"]
	patch := {"op": op, "path": path, "from": "/a/1", "value": "x"}
}

warn contains sprintf("networks %v: %v", [[a, b], [[x | x := net.cidr_merge([a, b])], [x | x := net.cidr_contains_matches([a], {"k": b})]]]) if {
	some a in input.networks
	some b in input.networks
}

warn contains sprintf("YAML %q: %v", [text, [[x, yaml.marshal(x)] | x := yaml.unmarshal(text)]]) if some text in input.yaml
