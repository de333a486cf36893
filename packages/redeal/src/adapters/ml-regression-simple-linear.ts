export * from "@redeal/adapters/ml-regression-simple-linear";
