package main

app := yaml.unmarshal(input.data["app.yaml"])

deny contains sprintf("tracing is on: %s", [json.marshal(app.prod)]) if app.prod.trace == true

deny contains sprintf("%s is not JSON", [name]) if {
	some name, text in input.data
	endswith(name, ".json")
	not json.is_valid(text)
}

warn contains sprintf("flags %v", [json.remove(json.unmarshal(input.data["flags.json"]), ["/beta/until"])])

warn contains sprintf("banner %s, digest %s", [banner, substring(crypto.sha256(banner), 0, 8)]) if {
	banner := base64.decode(input.data.banner)
}
