export * from "@redeal/adapters/ml-regression-theil-sen";
