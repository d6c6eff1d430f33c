package main

import rego.v1

deny contains sprintf("rule %d has a wildcard", [i]) if "*" in input.rules[i].verbs
