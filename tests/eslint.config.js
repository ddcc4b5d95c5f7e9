// Its paths start at the checkout's root, where tools/lint runs it.
'use strict';
const js = require('@eslint/js');
const globals = require('globals');
const typescript = require('typescript-eslint');

const inPages = ['src/**/*.js', 'tests/**/*_page.js'];

module.exports = [
    js.configs.recommended,
    {rules: {eqeqeq: 'error', 'no-var': 'error', 'prefer-const': 'error', 'no-eval': 'error'}},
    {files: inPages, languageOptions: {sourceType: 'script', globals: globals.browser}},
    {ignores: inPages, languageOptions: {sourceType: 'commonjs', globals: globals.node}},
    {files: ['tests/ui/*.js', 'bench/*.js'], languageOptions: {globals: globals.browser}},
    {files: ['**/*.mjs', '**/*.ts'], languageOptions: {sourceType: 'module'}},
    ...typescript.configs.recommended.map(config => ({...config, files: ['**/*.ts']})),
    {files: ['**/*.ts'], rules: {'@typescript-eslint/explicit-function-return-type': ['error', {allowExpressions: true}]}},
];
