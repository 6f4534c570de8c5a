/** The functions of assembly/api/dependency.ts and assembly/api/trees.ts. */
export interface DependencyCalls {
  setArcTemplates(value: number): void;
  addSentence(length: number): void;
  setDependencyTree(relations: number, isProjective: boolean): void;
  addKeptArcs(length: number): void;
  setSecondOrderTree(relations: number, isProjective: boolean): void;
  shareIntegralTrees(): number;
  countReplacedTrees(): number;
  listTreeParts(word: number): void;
  bestTrees(length: number, isProjective: boolean, n: number): number;
  sumTrees(length: number, isProjective: boolean): number;
}
