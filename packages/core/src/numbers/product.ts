/** Sets `out` to the products of two columns, row by row. By default there are as many as the first has. */
export function times(a: Float64Array, b: Float64Array, out: Float64Array = new Float64Array(a.length)): Float64Array {
  for (let i = 0; i < out.length; i++) out[i] = a[i] * b[i];
  return out;
}
