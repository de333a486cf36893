export * from "@redeal/adapters/tensorflow";
