package lib["node-pools"]

limit := 5
