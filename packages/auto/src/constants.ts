/** The constants of the default that no source gives. @internal */
export interface Constants {
  [key: string]: number;
}

/** @internal */
export const constants: Constants = {
  skewPrior: 5,
  textbookPrior: 10,
  skewGain: 1,
  residual: 1,
  dfGain: 2,
  short: 1,
  boot: 1,
  curve: 1,
  byDegrees: 1000,
  room: 2,
  ...JSON.parse(globalThis.process?.env?.K ?? "{}"),
};
