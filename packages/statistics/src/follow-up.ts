// Reads times that may be censored, and refuses what could be read in two ways.

import { columnOf, numbersOf, type Preparation, RedealError, show, type Table, type Traits } from "@redeal/core";
import { rowIn } from "@redeal/core/engine";
import { checkFound, type Label, positives } from "./labels.js";
import { orderOf } from "./order.js";

/** The rows in order of time, with their times and whether each is an event. */
export type FollowUp = Omit<NonNullable<Traits["survival"]>, "at">;

/** What R's `survfit` takes for rounding, in times and in heights. */
export const ROUNDING = Math.sqrt(Number.EPSILON);

/** The gap within which a later time is tied with this one. It is mostly counted from the first, so that a large offset ties nothing. */
const slackAt = (time: number, first: number): number => ROUNDING * (time - first) + 1e-11 * time;

/** Whether a column could be a status: text, or only the codes 0, 1 and 2. */
function isStatus(table: Table, column: string): boolean {
  const values = columnOf(table, column);
  return !(values instanceof Float64Array) || values.every((value) => value === 0 || value === 1 || value === 2);
}

function checkOrder(name: string, table: Table, [time, event]: readonly string[]): void {
  if (!isStatus(table, time) || isStatus(table, event)) return;
  throw new RedealError(
    "OUT_OF_DOMAIN",
    `${name} reads the time and then the event, but column ${show(time)} looks like events and ${show(event)} like times. Swap them.`,
  );
}

function checkTimes(name: string, table: Table, column: string): void {
  const times = numbersOf(table, column);
  const row = times.findIndex((time) => time < 0);
  if (row < 0) return;
  throw new RedealError("OUT_OF_DOMAIN", [
    [`${name} needs times from 0 up, but column ${show(column)} holds ${times[row]} at `, rowIn(table, row)],
    ". Count each time from the start of that row's follow-up.",
  ]);
}

function eventsOf(name: string, table: Table, column: string, positive: Label | undefined): Float64Array {
  const values = columnOf(table, column);
  const coded = values instanceof Float64Array && values.every((value) => value === 1 || value === 2);
  const remedy = coded
    ? ["If 1 is censored and 2 is the event, as in R, pass ", { option: "positive", value: 2 }, "."]
    : ["Name the value that marks an event as ", { option: "positive" }, ". Every other then counts as censored."];
  return positives(name, table, column, positive, remedy);
}

/** Refuses a label for events that may be mistyped. A group may have no event, if it shows the coding in some other way. */
export function checkEventLabel(positive: Label, events: Uint8Array, context: Preparation): void {
  const column = context.columns[1];
  const values = columnOf(context.sample.table, column);
  const known =
    values instanceof Float64Array
      ? values.every((value) => value === values[0]) && Math.abs(values[0] - Number(positive)) === 1
      : values.levels.includes(String(positive));
  if (!known) checkFound(new Float64Array(events), positive, column, context);
}

/** Sorts a table's rows by time. One that is censored at the time of an event was still at risk of it, so it comes after. */
export function followUpOf(name: string, table: Table, columns: readonly string[], positive?: Label): FollowUp {
  checkOrder(name, table, columns);
  checkTimes(name, table, columns[0]);
  const isEvent = eventsOf(name, table, columns[1], positive);
  const { order: rows, sorted } = orderOf(table, columns[0]);
  const { n } = table;
  const [order, times, events] = [new Int32Array(n), new Float64Array(n), new Uint8Array(n)];
  for (let start = 0, end = 0; start < n; start = end) {
    while (end < n && sorted[end] - sorted[start] <= slackAt(sorted[start], sorted[0])) end++;
    for (let i = start, first = start, last = end; i < end; i++) {
      const place = isEvent[rows[i]] ? first++ : --last;
      order[place] = rows[i];
      times[place] = sorted[start];
      events[place] = isEvent[rows[i]];
    }
  }
  return { order, times, events };
}
