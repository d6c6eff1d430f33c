package two

limit := 2
