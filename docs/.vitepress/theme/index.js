// Without the default theme's web font: the site loads nothing that it can do without.
import DefaultTheme from "vitepress/theme-without-fonts";
import { defineAsyncComponent } from "vue";
import "../../playground/src/style.css";
import "./style.css";
import "./tables.css";

export default {
  extends: DefaultTheme,
  enhanceApp({ app }) {
    const lazily = (name, load) => app.component(name, defineAsyncComponent(load));
    lazily("DataPlayground", () => import("../../playground/src/data-page.ts"));
    lazily("CoveragePlayground", () => import("../../playground/src/coverage-page.ts"));
  },
};
