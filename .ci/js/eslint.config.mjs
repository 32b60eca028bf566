import js from "@eslint/js";
import globals from "globals";

const rules = { eqeqeq: "error", "no-eval": "error", "no-var": "error", "prefer-const": "error" };

export default [
  js.configs.recommended,
  { languageOptions: { globals: globals.browser }, rules },
  {
    // The report joins its scripts into one scope, which tsc checks as a whole.
    files: ["**/page/assets/*.js"],
    languageOptions: { sourceType: "script" },
    rules: { "no-undef": "off", "no-unused-vars": ["error", { vars: "local" }] },
  },
];
