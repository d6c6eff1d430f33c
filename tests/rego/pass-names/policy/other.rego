package main

import data.two.limit

other_limit := limit
