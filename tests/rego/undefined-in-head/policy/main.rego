package main

name := "a rule that a variable hides"

# The last volume has no size. The results for the others must stay.
deny contains sprintf("%s holds %d GB", [volume.name, volume.size]) if some volume in input.volumes

sizes[volume.name] := volume.size if some volume in input.volumes

warn contains sprintf("sizes: %v", [sizes])

warn contains sprintf("tag %s", [input.volumes[_].tags[_]])

warn contains name if some name in input.notes
