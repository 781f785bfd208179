const EXTENSION = 'hookwright/extension.mjs';

export const rows = {
  'skill calls': { native: 'skill', input: { name: 'greet' } },
  faults: {
    'a wrong output shape': [EXTENSION, /throw new Refusal\(/g, 'void new Refusal('],
    allow: [EXTENSION, /call\.approved = /g, 'call.verdict = '],
    permit: [EXTENSION, /question, "once"\)/g, 'question, "reject")'],
    rewrite: [EXTENSION, /Object\.assign\(args,/g, 'Object.assign({},'],
  },
  // OpenCode takes 3 s to start. tests/hosts/opencode.test.ts shows the rest, in few sessions.
  'real-host tests': [/^the contract/, /^output, variables/, /with no Node on the PATH/],
};
