import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import * as redeal from "redeal";
import { expect, test } from "vitest";
import { dataset, thrown } from "../../tooling/fixtures.js";

const manifestOf = (name) => JSON.parse(readFileSync(new URL(`../../${name}/package.json`, import.meta.url), "utf8"));
const manifest = manifestOf("redeal");
const packages = Object.keys(manifest.dependencies).flatMap((name) => name.match(/(?<=^@redeal\/).*/) ?? []);

/** Packages that are offered whole, under a subpath. */
const SUBPATHS = ["core", "io", "conformance"];

/** Exports that serve other packages of redeal, and no user. */
const LEFT_OUT = {
  rank: "bradleyTerry itemSums",
  auto: "imposedPass modelPass ofParents",
  bca: "corrections",
  calibrated: "positionPass",
  compare:
    "adjusted powerTrials withOverall relabelScheme relabelledDifference relabelledSums rearranged shuffleScheme shuffledPass",
  coverage: "trialTask",
  nonsmooth: "betweenBlocks midP pooledError serialDegrees smallerPass spacingLimits",
  oob: "scoredModel",
  regression:
    "MODEL_OPTIONS byLevels manyLevels canRefer formOf mentionsOf modelColumns modelStatistic predictorsOf ratioBase rowOf using",
  report: "FORMATS digits plainText withMethods",
  studentized: "pivotsOf scaleFor",
  workers:
    "checkThreads loadModule readReply readStamp replyWith rewrite stamp threadPool versionOf withParts withoutParts",
};

test.each(packages.filter((name) => !SUBPATHS.includes(name)))(
  "each export of %s is re-exported, or knowingly left out",
  async (name) => {
    const exports = await import(`@redeal/${name}`);
    const missing = Object.keys(exports).filter((key) => !Object.values(redeal).includes(exports[key]));
    const replaced = name === "coverage" ? ["coverage", "coverageAsync"] : [];
    expect(missing.sort()).toEqual([...(LEFT_OUT[name]?.split(" ") ?? []), ...replaced].sort());
  },
);

test("each subpath of a package has one in redeal", async () => {
  const reached = Object.keys(manifest.exports).map((subpath) => {
    const source = new URL(`../src/${subpath === "." ? "index" : subpath}.ts`, import.meta.url);
    return /^export \* from "([^"]*)";$/m.exec(readFileSync(source, "utf8"))?.[1];
  });
  const subpaths = packages.flatMap((name) =>
    Object.keys(manifestOf(name).exports)
      .filter((subpath) => subpath !== "." || SUBPATHS.includes(name))
      .map((subpath) => `@redeal/${name}${subpath.slice(1)}`),
  );
  expect(reached).toEqual(expect.arrayContaining(subpaths));
  expect((await import("redeal/engine")).Run).toBe((await import("@redeal/core/engine")).Run);
});

const { auto, bca, bootstrap, bootstrapAsync, coverage, coverageAsync, mean } = redeal;
const { hours } = dataset("aircondit");

test("the default interval is auto, and options are optional", async () => {
  const expected = bootstrap(hours, mean(), { interval: auto(), seed: 1 });
  expect(bootstrap(hours, mean(), { seed: 1, interval: undefined })).toEqual(expected);
  expect(await bootstrapAsync(hours, mean(), { seed: 1 })).toEqual(expected);
  expect(bootstrap(hours, mean()).terms[0].method).toBe(expected.terms[0].method);
  expect((await bootstrapAsync(hours, mean())).estimate).toBe(expected.estimate);
  expect(bootstrap(hours, mean(), { interval: bca() }).terms[0].method).toBe("bca");

  const study = { statistic: mean(), population: "normal", n: 10, trials: 5, seed: 1 };
  expect(coverage(study)).toEqual(coverage({ ...study, interval: auto() }));
  expect(await coverageAsync(study)).toEqual(coverage(study));
});

test("groups, comparisons and streams default to auto too", async () => {
  const data = { hours, half: hours.map((_, i) => i % 2) };
  for (const call of [
    (options) => redeal.compare(data, mean("hours"), { group: "half", ...options }),
    (options) => redeal.bootstrapBy(data, mean("hours"), { by: "half", ...options }),
    (options) => redeal.bootstrapStream(hours, mean(), options),
  ]) {
    expect(await call({ seed: 1 })).toEqual(await call({ seed: 1, interval: auto() }));
  }
});

test.each([null, 0.9, "bca", [], bca, { interval: null }])("options of %o are refused", async (options) => {
  expect(thrown(() => bootstrap(hours, mean(), options)).name).toBe("RedealError");
  await expect(bootstrapAsync(hours, mean(), options)).rejects.toMatchObject({ name: "RedealError" });
});

test("the root entry bundles for a browser, without the file, plot and queue libraries", async () => {
  const entry = fileURLToPath(new URL("../dist/index.js", import.meta.url));
  const { metafile } = await build({ entryPoints: [entry], bundle: true, format: "esm", write: false, metafile: true });
  const heavy = /node_modules\/(papaparse|@observablehq|linkedom|bullmq|ioredis|piscina|commander)/;
  expect(Object.keys(metafile.inputs).filter((input) => heavy.test(input))).toEqual([]);
});
