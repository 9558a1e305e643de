// A loop with two entries, and work-items that end early.
// types: uint
static uint tangle(uint n) {
  uint steps = 0;
  if (n & 1) goto odd;
even:
  if (++steps > 9 || n < 2) return steps + n;
  n /= 2;
  if (n % 3 == 0) goto even;
odd:
  n = 3 * n + 1;
  if (n % 5 == 0 && ++steps < 7) goto odd;
  goto even;
}
KERNEL(test) {
  INPUTS
  CASE uint: tangle([[x i seven]])
  if (x & 2) return;
  CASE uint: tangle(a)
}
