package main

warn contains sprintf("%s in %q: %v", [pattern, text, regex.find_n(pattern, text, -1)]) if {
	some pattern in [`(?i)é`, `\p{Greek}+`, `[\P{L}a]`, `(?i)\w+`, `\s`, `\101`, `a{,2}`]
	some text in ["É αβ", "A\u000ba{,2}"]
}

warn contains sprintf("%s is valid: %v", [pattern, regex.is_valid(pattern)]) if {
	some pattern in [`a**`, `(?x)a`, `a{1001}`, `(?<=a)b`, `\u0041`, `\pL`, `\_`]
}

warn contains sprintf("%s matches %q: %v", [pattern, text, glob.match(pattern, ["/"], text)]) if {
	some pattern in ["a/**/b", "*/b", "{a,a/x}/?", "{*/b,c}", "[!b]/*"]
	some text in ["a/b", "a/x/b", "c", "b/b"]
}
