package lib

kinds contains kind if kind := data.rules[_].kind
