export * from "@redeal/adapters/simple-statistics";
