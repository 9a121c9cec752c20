/** The `x` for which `matrix` times `x` is `target`. The matrix is positive definite, so no pivot is 0. */
export function solve(matrix: readonly (readonly number[])[], target: readonly number[]): number[] {
  const rows = matrix.map((row, at) => [...row, target[at] as number]);
  for (const [at, pivot] of rows.entries()) {
    for (const row of rows) {
      const factor = row === pivot ? 0 : (row[at] as number) / (pivot[at] as number);
      for (let column = at; factor !== 0 && column < row.length; column++)
        (row[column] as number) -= factor * (pivot[column] as number);
    }
  }
  return rows.map((row, at) => (row.at(-1) as number) / (row[at] as number));
}
