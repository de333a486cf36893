export * from "@redeal/adapters/ml-regression-polynomial";
