package rules.storage

kind := "bucket"

found contains name if some name in data.lib.kinds
