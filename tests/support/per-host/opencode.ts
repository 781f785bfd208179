const EXTENSION = 'hookwright/extension.mjs';

export const rows = {
  'skill calls': { native: 'skill', input: { name: 'greet' } },
  faults: {
    'a wrong output shape': [EXTENSION, /throw new Refusal\(/g, 'void new Refusal('],
    allow: [EXTENSION, /call\.approved = /g, 'call.verdict = '],
    permit: [EXTENSION, /question, "once"\)/g, 'question, "reject")'],
    rewrite: [EXTENSION, /Object\.assign\(args,/g, 'Object.assign({},'],
  },
};
