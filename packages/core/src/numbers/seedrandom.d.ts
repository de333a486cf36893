// The default generator alone. The package's entry also loads six others.
declare module "seedrandom/seedrandom.js" {
  export { default } from "seedrandom";
}
