// Plugins for workers live in a file that does nothing but export them.
export default function midrange(values) {
  values.sort();
  return (values[0] + values[values.length - 1]) / 2;
}

export const shareAbove = (limit) => (values) => values.filter((value) => value > limit).length / values.length;
