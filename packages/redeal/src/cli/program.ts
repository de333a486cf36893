import { Command, Option } from "commander";
import type { Kind } from "./built-in.js";
import { usage } from "./exit.js";
import * as flags from "./flags.js";
import { addGroup, several, single } from "./flags.js";
import { EXIT_HELP, MODULES_HELP, namesHelp, section } from "./help.js";
import { version } from "./package-files.js";
import { toBudget, toNumber, toNumbers, toSpecs } from "./values.js";

const FILE = "CSV, TSV, JSON, JSON Lines, Parquet, Feather, xlsx or a list of numbers; - or a pipe for standard input";

/** The end of the help that was asked for. It must load packages, and commander cannot wait for that. */
let restOfHelp: Promise<string[]> | undefined;

/** Commander lets the later of `--header` and `--no-header` win. */
function refuseBothHeaders(command: Command): Command {
  const said = new Set<string>();
  for (const flag of ["header", "no-header"]) {
    command.on(`option:${flag}`, () => {
      if (said.add(flag).size > 1) throw usage("--header and --no-header contradict each other. Give one.");
    });
  }
  return command;
}

/** Adds the flags and the help that every analysis shares. `kinds` are the plugins that only some commands take. */
function analysis(command: Command, own: readonly Option[], kinds: Kind[], examples: string[]): Command {
  addGroup(command, "What to compute", own);
  addGroup(command, "The interval", flags.intervalFlags(command.name() === "coverage"));
  addGroup(command, "The design", flags.designFlags());
  addGroup(command, "Reading files", flags.inputFlags());
  addGroup(command, "Where to run", flags.executorFlags());
  addGroup(command, "Output", flags.outputFlags());
  return refuseBothHeaders(command).addHelpText("afterAll", () => {
    const names = [...kinds, "interval" as const, "scheme" as const].map(namesHelp);
    restOfHelp = Promise.all([...names, MODULES_HELP, EXIT_HELP, section("Examples", ...examples)]);
    return "";
  });
}

function addCi(root: Command): void {
  const command = root.command("ci").description("Put an interval on a statistic").argument("[file]", FILE);
  const own = [
    ...flags.statisticFlags(),
    several("--by <columns>", "give each group of one or more columns an interval of its own"),
    single("--baseline <level>", "for cohens-d, the group to subtract (default: the first)"),
    new Option("--stream", "read the file once and keep no rows; for statistics of sums, such as the mean"),
  ];
  const examples = [
    "redeal ci times.csv --column hours",
    "redeal ci requests.csv --stat median,quantile:0.95 --column ms --by region",
    "redeal ci events.csv --stat ratio --column revenue --column visits --cluster user",
    "redeal ci sales.csv --column units --block auto --plot sales.svg",
    "seq 1 50 | redeal ci --stat sd --interval auto,bca --format json",
  ];
  analysis(command, own, ["statistic"], examples).action(async (file, given) =>
    (await import("./commands/ci.js")).ci(file, given),
  );
}

function addCompare(root: Command): void {
  const command = root
    .command("compare")
    .description("Compare groups, columns or files: each of the others against a baseline")
    .argument("[files...]", FILE);
  const own = [
    ...flags.statisticFlags(),
    single("--group <column>", "with one file: the column that divides it into groups"),
    single("--id <column>", "the column that pairs the rows of the files or groups by item"),
    new Option("--paired", "pair by row: the --column flags of one file, or the rows of several files"),
    several("--names <names>", "what to call the files or paired columns"),
    single(
      "--baseline <level>",
      "the group to set the others against (default: the first; with --group, a verdict needs it)",
    ),
    single("--contrast <kind>", "difference (default), ratio, lift or odds-ratio"),
    several("--by <columns>", "compare within each value of these, with one correction across them"),
    single("--overall <average>", "with --by: add the mean or geometric-mean over those values"),
    single("--pairs <which>", "all: set every group against every other"),
    single("--adjust <column>", "take out what a column from before the experiment explains (CUPED)"),
    single("--margin <size>", "give a verdict, as the exit code: is the change surely more than this?", toNumber),
    single(
      "--fail-if-worse-than <size>",
      "or exit 0 if a loss this large is ruled out; by metric: ms=5,correct=0.01",
      toBudget,
    ),
    new Option("--lower-is-better", "for the verdict on a loss, an error or a latency"),
    several("--lower-is-better-for <names>", "the same, for just these metrics or columns"),
    new Option("--permutation", "do a permutation test, in place of an interval"),
    new Option("--omnibus", "make it one test of whether any of the groups differ"),
    single("--shuffle <column>", "make it a test of association: shuffle this column against the other"),
    new Option("--flip", "make it a test of one sample's centre, by flipping signs"),
    single("--centre <value>", "with --flip: the value to test (default: 0)", toNumber),
    new Option("--no-studentize", "make that test quicker, for groups that are alike in every way"),
  ];
  const examples = [
    "redeal compare trial.csv --column score --group arm --baseline control",
    "redeal compare a.jsonl b.jsonl --column correct --id item --cluster topic",
    "redeal compare events.csv --column revenue --group arm --cluster user --contrast lift",
    "redeal compare weights.csv --paired --column before --column after --permutation",
    "redeal compare cars.csv --stat spearman --column wt --column mpg \\",
    "  --permutation --shuffle mpg",
    "redeal compare old.csv new.csv --stat median --column ms --margin 5 --lower-is-better",
    "redeal compare old.csv new.csv --column ms --by name --contrast lift \\",
    "  --overall geometric-mean --fail-if-worse-than 0.1 --lower-is-better",
  ];
  analysis(command, own, ["statistic"], examples).action(async (files, given) =>
    (await import("./commands/compare.js")).compare(files, given),
  );
}

function addRank(root: Command): void {
  const command = root
    .command("rank")
    .description("Make a leaderboard, with an interval on each score and each rank")
    .argument("[file]", FILE);
  const own = [
    ...flags.statisticFlags(),
    single("--group <column>", "the column that names what is ranked, such as the model"),
    single("--id <column>", "the items that every group was scored on (default: groups are independent)"),
    new Option("--lower-is-better", "for a loss, an error or a latency"),
    several("--battles <a,b,winner>", "rate players from battles: the columns of two players and the winner"),
    single("--pairs <which>", "all: also list the difference of every pair"),
  ];
  const examples = [
    "redeal rank evals.csv --group model --id item --column correct",
    "redeal rank runs.csv --group library --stat median --column ms --lower-is-better",
    "redeal rank votes.csv --battles model_a,model_b,winner --cluster voter",
  ];
  analysis(command, own, ["statistic"], examples).action(async (file, given) =>
    (await import("./commands/rank.js")).rank(file, given),
  );
}

function addRegress(root: Command): void {
  const command = root
    .command("regress")
    .description("Fit a model: intervals for its coefficients, and its error on new rows")
    .argument("[file]", FILE);
  const own = [
    ...flags.modelFlags(),
    flags.categoricalFlag(),
    single(
      "--loss <name>",
      "squared, absolute or the model's own; for a classifier also misclassification, brier or log",
    ),
    new Option("--validate", "correct AUC, calibration slope and Brier score, or R² and MSE, for optimism"),
    several("--stat <names>", "with --validate: more scores of prediction and truth, such as f1 or mae", toSpecs),
    several("--versus-predictors <columns>", "compare with a second model, on these predictors"),
    single("--versus-formula <formula>", "compare with a second model, of this formula"),
    new Option("--exponentiate", "show coefficients that are logarithms as ratios, such as odds ratios"),
    single("--predict <file>", "new rows to predict, with bands"),
    new Option("--band", "with one predictor: draw the fit and its bands, in --plot or --report"),
  ];
  const examples = [
    "redeal regress houses.csv --target price --predictors area,district",
    "redeal regress houses.csv --formula 'log(price) ~ area * district' --exponentiate",
    "redeal regress houses.csv --target price --model lasso --standardize",
    "redeal regress houses.csv --target price --model ols,ridge:10   # compares them",
    "redeal regress pupils.csv --target score --scheme wild --cluster school",
    "redeal regress houses.csv --target price --model ./my-model.js --predict new.csv",
  ];
  analysis(command, own, ["model"], examples).action(async (file, given) =>
    (await import("./commands/regress.js")).regress(file, given),
  );
}

const POPULATIONS = section(
  "Populations",
  "normal(mean,sd), lognormal(mu,sigma), uniform(low,high), exponential(rate),",
  "gamma(shape,scale), beta(a,b), t(df), pareto(shape,minimum), bernoulli(p),",
  "ar1(phi)  (value)",
  "bivariate-normal(rho), bivariate-lognormal(rho), bivariate-exponential,",
  "linear(heteroskedasticity=1)  (x, y)",
  "two-groups(normal,exponential)  (value, group)",
  "clustered(icc=0.3)  (value, cluster)",
);

function addCoverage(root: Command): void {
  const command = root
    .command("coverage")
    .description("Measure how often an interval holds the truth. Lists of values make a grid.")
    .summary("Measure how often an interval holds the truth")
    .argument("[file]", "your own data as the population; - for standard input");
  const own = [
    ...flags.statisticFlags(),
    several("--population <names>", "populations from the list below, in place of a file"),
    several("--n <sizes>", "rows, or clusters, in each sample (default: as in the file)", toNumbers),
    single("--trials <count>", "samples to draw (default: 2000)", toNumber),
    single("--truth <value>", "the true value (default: worked out)", toNumber),
    single("--term <name>", "the one term to study (default: all)"),
    single("--contrast <kind>", "for two-groups, which studies redeal compare: difference (default), ratio or lift"),
    ...flags.modelFlags(),
  ];
  const examples = [
    "redeal coverage --stat variance --population 'lognormal(0,0.5)' --n 10",
    "redeal coverage --population exponential --n 10,40,160 --interval auto,bca",
    "redeal coverage --population 'ar1(0.5)' --n 200 --scheme iid,blocks",
    "redeal coverage --population linear --target y --n 30 --term x",
    "redeal coverage requests.csv --stat quantile:0.95 --column ms",
  ];
  analysis(command.addHelpText("after", POPULATIONS), own, ["statistic", "model"], examples).action(
    async (file, given) => (await import("./commands/coverage.js")).coverage(file, given),
  );
}

function addPower(root: Command): void {
  const command = root
    .command("power")
    .description("Find how large an experiment must be to detect a lift, from data like its own")
    .argument("[file]", FILE);
  const among = (options: Option[], names: string): Option[] =>
    options.filter((option) => names.split(" ").includes(option.name()));
  addGroup(command, "What to compute", [
    single("--stat <name>", "mean (default), ratio, median, quantile:0.95 and so on, or a module", toSpecs),
    ...among(flags.statisticFlags(), "column"),
    single("--lift <share>", "the change to detect: 0.02 is 2% more, and -0.02 is 2% less", toNumber),
    several("--n <sizes>", "rows, or clusters, in each arm (default: a few around the size needed)", toNumbers),
    single("--target <power>", "the power that the size needed reaches (default: 0.8)", toNumber),
  ]);
  addGroup(command, "The interval", among(flags.intervalFlags(false), "level alternative seed"));
  addGroup(command, "The design", among(flags.designFlags(), "weight cluster strata nested"));
  addGroup(command, "Reading files", flags.inputFlags());
  addGroup(command, "Where to run", flags.executorFlags());
  addGroup(command, "Output", among(flags.outputFlags(), "format report"));
  const examples = [
    "redeal power users.csv --column converted --lift 0.02",
    "redeal power events.csv --column revenue --cluster user --lift 0.05 --n 5000,20000",
    "redeal power requests.csv --stat quantile:0.95 --column ms --lift -0.1 --target 0.9",
  ];
  refuseBothHeaders(command)
    .addHelpText("after", `${EXIT_HELP}\n${section("Examples", ...examples)}`)
    .action(async (file, given) => (await import("./commands/power.js")).power(file, given));
}

function addDemo(root: Command): void {
  root
    .command("demo")
    .description("See what redeal does, on data that comes with it")
    .addOption(single("--format <format>", "table (default), json or markdown"))
    .addOption(flags.seedFlag("1"))
    .addOption(flags.workersFlag())
    .addHelpText("after", section("Examples", "redeal demo", "redeal demo --seed 2 --format json"))
    .action(async (given) => (await import("./commands/demo.js")).demo(given));
}

function addWorker(root: Command): void {
  const examples = ["redeal worker --redis redis://localhost", 'redeal worker --redis "$REDIS_URL" ./my-model.js'];
  root
    .command("worker")
    .description("Serve the runs that other machines start with --redis, until stopped")
    .argument("[modules...]", "your own plugins, as paths or packages; the built-in ones are always served")
    .addOption(flags.redisFlag("the Redis to take work from").makeOptionMandatory())
    .addOption(flags.queueFlag())
    .addOption(flags.workersFlag("all cores"))
    .addHelpText("after", section("Examples", ...examples))
    .action(async (modules, given) => (await import("./commands/worker.js")).worker(modules, given));
}

/** Commander's message, and what to do about it if it does not say. */
function withRemedy(text: string): string {
  // It quotes what was typed, which may hold control characters.
  const message = text.replace(/^error:/, "redeal:").replace(/(?!\n)\p{Cc}/gu, "?");
  if (/^redeal: too many arguments/.test(message)) {
    return `${message}Name each column after its flag, and put no space in a list. For examples, add --help.\n`;
  }
  if (!/^redeal: unknown/.test(message) || message.includes("(Did you mean")) return message;
  const command = /^redeal: unknown command/.test(message);
  return `${message}${command ? "Begin with ci, compare, rank, power, regress, coverage, demo or worker" : "For this command's flags, add --help"}.\n`;
}

/** The command line. Each command's code, and the packages that it needs, load only when it runs. */
function program(): Command {
  const examples = ["redeal demo", "redeal ci times.csv --column hours", "redeal compare --help"];
  const root = new Command("redeal")
    .description("An interval that covers, on any statistic or model. Results go to standard output.")
    .version(version())
    .exitOverride()
    .configureOutput({
      outputError: (text, write) => write(withRemedy(text)),
    })
    .addHelpText("after", `${EXIT_HELP}\n${section("Examples", ...examples)}`);
  for (const add of [addCi, addCompare, addRank, addPower, addRegress, addCoverage, addDemo, addWorker]) add(root);
  return root;
}

/** Runs the command that this process was given. */
export async function run(): Promise<void> {
  try {
    await program().parseAsync();
  } finally {
    if (restOfHelp) process.stdout.write(`${(await restOfHelp).join("\n")}\n`);
  }
}
