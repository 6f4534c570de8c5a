export * from '../api/batches';
export * from '../api/chain';
export { digestPacket, endDigest, loadState, saveState } from '../api/checkpoint';
export * from '../api/compact-qp';
export { extendSite, scoreFeatures, setCustom } from '../api/custom';
export * from '../api/dependency';
export * from '../api/factor-graph';
export * from '../api/fit-text';
export * from '../api/grammar';
export * from '../api/graph';
export * from '../api/input';
export { KernelKind, loadSupportVectors, setKernel } from '../api/kernel';
export * from '../api/laplacian';
export * from '../api/latent';
export * from '../api/matching';
export * from '../api/min-cut';
export * from '../api/multilabel';
export * from '../api/noise';
export * from '../api/prediction';
export * from '../api/scales';
export { openPacket, resultAddress } from '../api/state';
export * from '../api/text';
export {
  batchInference,
  beginRepeats,
  beginStage,
  certificate,
  closeExamples,
  dropRare,
  expectCostlyInference,
  findSupportVectors,
  isInformative,
  loadMean,
  measureExamples,
  PriorKind,
  resumeStage,
  SolverKind,
  setCostLayers,
  setPrior,
  setTargets,
  startTraining,
  writeSupportTable,
  writeTable,
} from '../api/training';
export * from '../api/trees';
export * from '../api/weights';
export { Group as ArcGroup } from '../structures/dependency/arc-templates';
export { DEPENDENT_SITES, WORD_SITES } from '../structures/dependency/labelled-arcs';
export { Refusal as GrammarRefusal } from '../structures/grammar/grammar';
export { RULE_TABLE, SPAN_TABLE, WORD_TABLE } from '../structures/grammar/grammar-sites';
export { Pairing } from '../structures/graph/layout';
export { Method as GraphMethod, Purpose } from '../structures/graph/planner';
export { Refusal as GraphRefusal } from '../structures/graph/refusal';
export { EdgeMode } from '../structures/laplacian/interior-point';
export { Role } from '../structures/matching/matching';
export { LABEL_TABLE, PAIR_TABLE } from '../structures/multilabel/label-sets';
export { TOO_MANY_ENTRIES } from '../structures/polytope';
export { Knowledge } from '../train/latent/partly-known';
export { Stage } from '../train/training';
