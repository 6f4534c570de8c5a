/** A small labelled file in each format. */
export const SAMPLES = {
  arff: "@relation r\n@attribute n real\n@attribute 'c c' {a,'b b'}\n@attribute y {p,q}\n@data\n1.5,a,p\n?,'b b',q,{2} % note\n{0 2,2 q}\n",
  columns: '-DOCSTART- -X- O\n\nThe DT B-NP\ncat NN I-NP\nsat VBD O\n\nIt PRP B-NP\nran VBD O\n',
  jsonl: '{"input":["a","b"],"output":["X","Y"],"weight":2}\n{"input":["c"],"output":["X"]}\n',
  conllu:
    '# text = ab\n1-2\tab\t_\t_\t_\t_\t_\t_\t_\t_\n1\ta\ta\tX\tx\t_\t0\troot\t_\t_\n' +
    '2\tb\tb\tY\ty\t_\t1\tdep\t_\t_\n\n1\tc\tc\tX\tx\t_\t0\troot\t_\t_\n\n',
  crfsuite: '@weight:2\nB\tw=a\\:b\tn:0.5\nI\tw=c\tt=1:2\n\nO\tw=\\\\\tn:-1e2\n',
  csv: 'size;"the colour";kind\n1,5;red;a\n;"dark\n""blue""";b\n1.200,25;red;a\n',
  penn: '( (S (NP-SBJ (DT The) (NN cat))\n  (VP (VBD sat) (NP (-NONE- *)))) )\n(S (NP (PRP It)) (VP (VBD ran)))\n',
  libsvm: '# data\n+1 qid:1 1:0.5 3:2\n-1 2:1e-3 # note\n1 4:1\n',
};
