/** The reasons for which a cell may miss 95%. They follow from the design, never from a method's results. */
import type { Marks } from "../cell.js";

export const FOURTH_MOMENT: Marks = { hard: "Most samples lack the tail values that decide the truth" };
export const UNBOUNDED: Marks = { conservative: "The data often cannot bound an end" };
export const ENDPOINT: Marks = { conservative: "The truth is an endpoint, and its tail's shape is unknown" };
export const TIED: Marks = { conservative: "The truth is one of a few tied values" };
export const RARE: Marks = { conservative: "Many samples have no event in a group, or just one" };
export const RANK: Marks = { conservative: "A rank is a whole number" };
