package main

# METADATA
# scope: document
# title: The document

# METADATA
# title: The rule
# authors: ["Platform team <platform@example.test>", Security]
# related_resources: [https://example.test/pools, {ref: "https://example.test/zones", description: Zones}]
warn_chain contains json.marshal(rego.metadata.chain())

warn_chain contains json.marshal(rego.metadata.chain()[0])

# METADATA
# custom: {enforce: no, on: true}
# description: |
#   Two
#   lines
warn_words contains json.marshal(rego.metadata.rule())
