import { polynomial } from "./polynomial.js";

/** The coefficients of a numerator and a denominator. */
type Ratio = readonly [readonly number[], readonly number[]];

const ratio = (x: number, of: Ratio): number => polynomial(x, of[0]) / polynomial(x, of[1]);

const CDF_CENTRE: Ratio = [
  [0.06568233791820745, 2.2352520354606837, 161.02823106855587, 1067.6894854603709, 18154.98125334356],
  [1, 47.202581904688245, 976.0985517377767, 10260.932208618979, 45507.78933502673],
];
const CDF_SIDE: Ratio = [
  [
    1.0765576773720192e-8, 0.39894151208813466, 8.883149794388377, 93.50665613217785, 597.2702763948002,
    2494.5375852903726, 6848.190450536283, 11602.65143764735, 9842.714838383978,
  ],
  [
    1, 22.266688044328117, 235.387901782625, 1519.3775994075547, 6485.558298266761, 18615.571640885097,
    34900.95272114598, 38912.00328609327, 19685.429676859992,
  ],
];
const CDF_TAIL: Ratio = [
  [
    0.023073441764940174, 0.215898534057957, 0.12740116116024736, 0.022235277870649807, 0.0014216191932278934,
    0.000029112874951168793,
  ],
  [1, 1.284260096144911, 0.4682382124808651, 0.06598813786892856, 0.0037823963320275824, 0.00007297515550839662],
];

/**
 * P(Z ≤ z) for a standard normal, accurate far into the lower tail.
 *
 * @see Cody (1969), "Rational Chebyshev approximations for the error function", *Mathematics of Computation* 23, 631–637.
 */
export function normalCdf(z: number): number {
  const size = Math.abs(z);
  if (size < 0.67448975) return 0.5 + z * ratio(z * z, CDF_CENTRE);
  const square = z * z;
  const scaled =
    square < 32 ? ratio(size, CDF_SIDE) : (0.3989422804014327 - ratio(1 / square, CDF_TAIL) / square) / size;
  const tail = Math.exp(-square / 2) * scaled;
  return z < 0 ? tail : 1 - tail;
}

const QUANTILE_CENTRE: Ratio = [
  [
    2509.0809287301227, 33430.57558358813, 67265.7709270087, 45921.95393154987, 13731.69376550946, 1971.5909503065513,
    133.14166789178438, 3.3871328727963665,
  ],
  [
    5226.495278852546, 28729.085735721943, 39307.89580009271, 21213.794301586597, 5394.196021424751, 687.1870074920579,
    42.31333070160091, 1,
  ],
];
const QUANTILE_SIDE: Ratio = [
  [
    0.0007745450142783414, 0.022723844989269184, 0.2417807251774506, 1.2704582524523684, 3.6478483247632045,
    5.769497221460691, 4.630337846156546, 1.4234371107496835,
  ],
  [
    1.0507500716444169e-9, 0.0005475938084995345, 0.015198666563616457, 0.14810397642748008, 0.6897673349851,
    1.6763848301838038, 2.053191626637759, 1,
  ],
];
const QUANTILE_TAIL: Ratio = [
  [
    2.0103343992922881e-7, 0.000027115555687434876, 0.0012426609473880784, 0.026532189526576124, 0.29656057182850487,
    1.7848265399172913, 5.463784911164114, 6.657904643501103,
  ],
  [
    2.0442631033899397e-15, 1.421511758316446e-7, 0.000018463183175100548, 0.0007868691311456133, 0.014875361290850615,
    0.1369298809227358, 0.599832206555888, 1,
  ],
];

/**
 * The `p` quantile of a standard normal.
 *
 * @see Wichura (1988), "Algorithm AS 241: the percentage points of the normal distribution", *Applied Statistics* 37, 477–484.
 */
export function normalQuantile(p: number): number {
  const side = p - 0.5;
  if (Math.abs(side) <= 0.425) return side * ratio(0.180625 - side * side, QUANTILE_CENTRE);
  const depth = Math.sqrt(-Math.log(Math.min(p, 1 - p)));
  if (depth === Infinity) return side * depth;
  return Math.sign(side) * (depth <= 5 ? ratio(depth - 1.6, QUANTILE_SIDE) : ratio(depth - 5, QUANTILE_TAIL));
}
