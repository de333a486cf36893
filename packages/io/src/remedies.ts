// Advice that several messages give.
import type { Text } from "@redeal/core";

export const DROP: Text = { option: "missing", value: "drop" };
export const SKIP: Text = { option: "skip" };
export const DELIMITER: Text = { option: "delimiter" };
export const DECIMAL: Text = { option: "decimal" };
export const HEADER: Text = { option: "header", value: true };
export const KEEP_TOTALS: Text = { option: "totals", value: "keep" };

export const FILL_OR_DROP: Text = ["Fill it in, or pass ", DROP, " to leave such rows out."];
export const CHOOSE_TOTALS: Text = [
  ["Pass ", { option: "totals", value: "drop" }, " to leave such rows out, "],
  ["or ", KEEP_TOTALS, " if they are data."],
];
export const IF_CATEGORIES: Text = [
  "If the column holds categories, say so with ",
  { option: "type", value: "label" },
  ".",
];
export const LEAVE_OUT: Text = ["To leave it out, name the columns to use, with ", { option: "rest", value: 0 }, "."];
