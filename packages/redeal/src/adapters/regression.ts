export * from "@redeal/adapters/regression";
