import js from "@eslint/js";
import globals from "globals";

const SCRIPTS = "dicelens/web/static/js";
// These were written without a linter. Every other script is checked, so add no name here.
const UNLINTED = [
  "access", "api", "calibration", "characters", "controls", "dialog", "die", "dom", "edits",
  "fairness", "fields", "header", "icons", "log", "overlay", "picture", "prompts", "sets", "setup",
  "sheets", "sources", "spells", "stage", "store", "table", "tray", "video", "words",
];

export default [
  { ignores: [".venv/", "build/", ...UNLINTED.map((name) => `${SCRIPTS}/${name}.js`)] },
  js.configs.recommended,
  {
    files: ["dicelens/**/*.js"],
    languageOptions: { globals: globals.browser },
    rules: { eqeqeq: ["error", "smart"], "no-var": "error", "prefer-const": "error" },
  },
];
