/** A difference counts when chance alone would give one as large less often than this. */
export const SIGNIFICANCE = 0.05;

/** With fewer runs a side, even all against none is not significant. */
export const FEWEST_TELLING_RUNS = 4;

const Z_95 = 1.959964;

/** The Wilson score interval at 95%. Unlike the normal one, it holds for few runs, and at rates of 0 and 1. */
export function wilsonInterval(passed: number, runs: number): [number, number] {
  if (runs === 0) return [0, 1];
  const square = Z_95 ** 2;
  const centre = (passed + square / 2) / (runs + square);
  const half = (Z_95 * Math.sqrt((passed * (runs - passed)) / runs + square / 4)) / (runs + square);
  return [passed === 0 ? 0 : centre - half, passed === runs ? 1 : centre + half];
}

interface Count {
  passed: number;
  runs: number;
}

/** The two-sided p of Fisher's exact test: the chance of a split of the passes that is no likelier than this one. */
export function fisherExact(a: Count, b: Count): number {
  const passed = a.passed + b.passed;
  const ways = (inA: number): number => choose(a.runs, inA) * choose(b.runs, passed - inA);
  const asRare = Array.from({ length: a.runs + 1 }, (_, inA) => ways(inA)).filter(
    // The margin keeps rounding from splitting a tie.
    (count) => count <= ways(a.passed) * (1 + 1e-9),
  );
  return Math.min(1, asRare.reduce((sum, count) => sum + count, 0) / choose(a.runs + b.runs, passed));
}

function choose(n: number, k: number): number {
  if (k < 0 || k > n) return 0;
  let ways = 1;
  for (let step = 1; step <= k; step++) ways = (ways * (n - k + step)) / step;
  return ways;
}
