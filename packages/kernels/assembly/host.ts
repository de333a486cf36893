// The JavaScript engine's own, which spares every bundle a copy.
export declare function log(x: f64): f64;
export declare function log1p(x: f64): f64;
