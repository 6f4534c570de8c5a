// Chooses between the algorithms for projective trees and those for all trees.

import { TreeSearch, TreeSum } from './arcs';
import { ChuLiuEdmonds } from './chu-liu-edmonds';
import { Eisner } from './eisner';
import { InsideOutside } from './inside-outside';
import { MatrixTree } from './matrix-tree';

export function newTreeSearch(isProjective: bool): TreeSearch {
  if (isProjective) return new Eisner();
  return new ChuLiuEdmonds();
}

export function newTreeSum(isProjective: bool): TreeSum {
  if (isProjective) return new InsideOutside();
  return new MatrixTree();
}
