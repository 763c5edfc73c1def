import js from '@eslint/js';
import ts from 'typescript-eslint';

const message = 'Node and metric names are untrusted: render them as text.';

export default ts.config({ ignores: ['dist'] }, js.configs.recommended, ts.configs.strict, {
  rules: {
    eqeqeq: ['error', 'always', { null: 'ignore' }],
    'no-restricted-syntax': [
      'error',
      { selector: 'JSXAttribute[name.name="dangerouslySetInnerHTML"]', message },
      { selector: 'MemberExpression[property.name=/^(innerHTML|outerHTML|insertAdjacentHTML)$/]', message },
    ],
  },
});
