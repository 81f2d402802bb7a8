import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["target", "test-results"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "prefer-const": "error", "no-empty-pattern": ["error", { allowObjectPatternsAsParameters: true }] } },
  { files: ["client-web/**"], languageOptions: { globals: globals.browser } },
  // Tests run in Node, and hand functions to the browser.
  { ignores: ["client-web/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
