package main

deny contains sprintf("%s floats", [image]) if {
	some image in input.images
	glob.match("**:{latest,main}", ["/"], image)
}

deny contains sprintf("%s is wider than one bucket", [resource]) if {
	some resource in input.resources
	not glob.match("arn:aws:s3:::*", [":"], resource)
}

warn contains sprintf("%s is outside the certificate", [host]) if {
	some host in input.hosts
	not glob.match("*.example.test", [], host)
}
