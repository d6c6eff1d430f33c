package main

deny contains sprintf("an object needs the same keys: %v", [[b | some {"b": b} in input.a]])

deny contains sprintf("an array needs the same length: %v", [[x | [x, _] = input.pairs[_]]])

deny contains sprintf("a name that stands twice: %v", [[x | [x, x] = input.pairs[_]]])

pairs contains pair if some pair in input.pairs

deny contains sprintf("a key may be a pattern: %v", [[x | pairs[[1, x]]]])
