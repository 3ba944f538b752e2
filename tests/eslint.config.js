import js from '@eslint/js';
import globals from 'globals';

export default [
  js.configs.recommended,
  {
    // What Debian 12's Node 18 understands.
    languageOptions: { ecmaVersion: 2022, sourceType: 'module', globals: globals.nodeBuiltin },
    rules: { curly: 'error', eqeqeq: 'error', 'no-var': 'error', 'prefer-const': 'error' },
  },
  {
    files: ['api/web/**'],
    ignores: ['api/web/client/examples/**'],
    languageOptions: { globals: globals.browser },
  },
];
