package main

warn contains sprintf("document %v", [input])
