# A heading is an empty document.
---
on: push
"off": 1
010: yes
ref: !Ref 10
