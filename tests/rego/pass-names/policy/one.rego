package one

limit := 1
