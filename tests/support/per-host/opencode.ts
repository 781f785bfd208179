export const rows = {
  'skill calls': { native: 'skill', input: { name: 'greet' } },
};
