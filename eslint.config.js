import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["target", "test-results"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "prefer-const": "error", "no-empty-pattern": ["error", { allowObjectPatternsAsParameters: true }] } },
  { files: ["client-web/**"], languageOptions: { globals: globals.browser } },
  // It tells old browsers that they are too old, so they must be able to read it.
  { files: ["client-web/static/preflight.js"], languageOptions: { ecmaVersion: 5, sourceType: "script", globals: globals.es2015 } },
  // Tests run in Node, and hand functions to the browser.
  { ignores: ["client-web/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
