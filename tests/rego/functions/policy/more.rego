package main

# The same function, continued in another file.
exempt(service) if input.grandfathered[_] == service.name
