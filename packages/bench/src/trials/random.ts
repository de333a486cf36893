/** The samples' own generator, so that a change to the library's leaves them as they are: Doty-Humphrey's sfc32. */
export class Source {
  private readonly state = new Int32Array(4);

  constructor(label: string) {
    // FNV-1a, folded into each word in turn.
    let hash = 0x811c9dc5;
    for (let word = 0; word < 3; word++) {
      for (let i = 0; i < label.length; i++) hash = Math.imul(hash ^ label.charCodeAt(i), 0x01000193);
      this.state[word] = hash;
    }
    for (let i = 0; i < 20; i++) this.uniform();
  }

  /** Strictly between 0 and 1. */
  uniform(): number {
    const s = this.state;
    const out = (s[0] + s[1] + s[3]++) | 0;
    s[0] = s[1] ^ (s[1] >>> 9);
    s[1] = s[2] + (s[2] << 3);
    s[2] = ((s[2] << 21) | (s[2] >>> 11)) + out;
    return ((out >>> 0) + 0.5) / 2 ** 32;
  }

  /** From 0 to `size - 1`. */
  integer(size: number): number {
    return Math.floor(this.uniform() * size);
  }

  /** 1 with chance `p`, else 0. */
  flip(p: number): number {
    return this.uniform() < p ? 1 : 0;
  }

  /** Box and Muller (1958). */
  normal(): number {
    return Math.sqrt(2 * this.exponential()) * Math.cos(2 * Math.PI * this.uniform());
  }

  exponential(): number {
    return -Math.log(this.uniform());
  }

  /** Marsaglia and Tsang (2000). */
  gamma(shape: number): number {
    if (shape < 1) return this.gamma(shape + 1) * this.uniform() ** (1 / shape);
    const d = shape - 1 / 3;
    for (;;) {
      const z = this.normal();
      const v = (1 + z / Math.sqrt(9 * d)) ** 3;
      if (v > 0 && -this.exponential() < (z * z) / 2 + d * (1 - v + Math.log(v))) return d * v;
    }
  }

  beta(a: number, b: number): number {
    const first = this.gamma(a);
    return first / (first + this.gamma(b));
  }

  poisson(rate: number): number {
    let count = 0;
    for (let time = this.exponential(); time < rate; time += this.exponential()) count++;
    return count;
  }

  binomial(tries: number, p: number): number {
    let hits = 0;
    for (let i = 0; i < tries; i++) hits += this.flip(p);
    return hits;
  }
}
