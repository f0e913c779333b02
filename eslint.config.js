import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: [".venv/", "data/", "static/vendor/"] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: ["error", "smart"],
      "no-var": "error",
      "prefer-const": "error",
      // Text from an invoice must stay text.
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
          property,
          message: "Use textContent, or build elements.",
        })),
      ],
    },
  },
];
