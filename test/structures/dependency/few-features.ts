/** Stands in for the built-in features, which are too many for an exact solver. */
export const FEW_FEATURES = {
  fields: ['word'],
  value: 0.5,
  templates: {
    dependent: ['d.word'],
    head: ['h-1.word'],
    arc: ['h.word d.word', 'distance'],
    between: ['x.word'],
    sibling: ['x.word'],
    grandparent: ['x.word'],
  },
};
