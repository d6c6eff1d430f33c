package main

is_a(name) if name == "a"

deny contains "an undefined argument stops a negated call" if not is_a(input.missing)

deny contains "an undefined side does not stop a negated ==" if not input.missing == 1

deny contains "an undefined side stops a negated !=" if not input.missing != 1

deny contains "an undefined call stops a negated ==" if not count(input.missing) == 1

deny contains "an undefined key stops a negated lookup" if not input.off[input.missing]

deny contains "a call may loop inside a negation" if not is_a(lower(input.names[_]))

deny contains sprintf("a head may loop: %s", [input.names[_]])

deny contains sprintf("a key is bound before its use: %v", [[at, input.names[at]]])
