package main

issued := time.parse_rfc3339_ns(input.issued)

expires := time.parse_ns("2006-01-02", input.expires)

deny contains sprintf("valid for %v", [time.diff(issued, expires)]) if expires > time.add_date(issued, 1, 1, 0)

deny contains sprintf("renewal starts on %s", [time.format([start, "UTC", "Mon, 2 Jan 2006 15:04"])]) if {
	start := expires - time.parse_duration_ns(input.renewBefore)
}

warn contains sprintf("issued on a %s, %v at %v", [time.weekday(issued), time.date(issued), time.clock(issued)])

warn contains time.format(issued)
