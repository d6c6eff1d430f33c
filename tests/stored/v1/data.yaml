greeting: from the data file
