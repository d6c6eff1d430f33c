package main

# `data.lib.kinds` reads one rule of each package under `rules`, and so does not depend on `found`.
deny contains kind if some kind in data.rules.storage.found
