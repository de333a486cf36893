export * from "@redeal/adapters/ml-random-forest";
