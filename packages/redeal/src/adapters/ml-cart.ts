export * from "@redeal/adapters/ml-cart";
