package main

deny contains "this package was not asked for"
