format: 1
binary: sgemm/builds/xe2-26.27.bin
global: [96, 96]
local: [8, 8]
arguments:
  - {type: float, count: 9216, fill: [1, 2, 3, 4, 5]}
  - {type: float, count: 9216, fill: [0.5, 0.25, 2]}
  - {type: float, count: 9216}
  - {type: int, value: 96}
