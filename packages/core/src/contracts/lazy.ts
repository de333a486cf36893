/** What `compute` gives, computed when it is first asked for. */
export function lazy<T>(compute: () => T): () => T {
  let known: [T] | undefined;
  return () => {
    known ??= [compute()];
    return known[0];
  };
}
