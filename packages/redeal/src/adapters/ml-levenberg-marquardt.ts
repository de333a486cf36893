export * from "@redeal/adapters/ml-levenberg-marquardt";
