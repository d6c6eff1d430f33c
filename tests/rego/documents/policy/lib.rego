package lib

default nested.function(_) := 1

double(x) := x * 2

size := double(3)

empty.set contains 1 if false
