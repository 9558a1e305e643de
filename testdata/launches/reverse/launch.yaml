format: 1
binary: reverse.bin
global: [256]
local: [64]
arguments:
  - {type: float, count: 256, fill: index, expect: reversed.f32}
  - {local: 256}
