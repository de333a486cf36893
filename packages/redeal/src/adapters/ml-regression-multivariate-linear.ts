export * from "@redeal/adapters/ml-regression-multivariate-linear";
