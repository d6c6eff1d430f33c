package main

warn contains sprintf("%v", [[zone, text, [x | x := time.parse_ns(layout, text)]]]) if {
	some zone in ["", "America/New_York", "Asia/Kolkata"]
	some layout in ["RFC3339Nano", "RFC822Z", "Jan _2 2006 3:04:05.000 pm -07", "2006 002"]
	text := time.format([1710054000123400000, zone, layout])
}

warn contains sprintf("%v", [[zone, [[time.clock(at), time.add_date(at[0], 0, 1, 0), time.diff(at, 0)] | at := [1707550200000000000, zone]]]]) if {
	some zone in ["America/New_York", "america/new_york", "Europe/Berlin"]
}

warn contains sprintf("%s: %v", [text, [x | x := time.parse_ns("2006-01-02", text)]]) if {
	some text in ["2024-03-01", "2024-3-1", "2024-02-30", "2024-03-01 "]
}
