// The side of the saddle point that belongs to the examples: each one's point z and multipliers ν, and their steps.
// An example's parts and rows share one index, parts first, so that a variable is one sparse column of [M; −A],
// where M turns variables into parts.

import { Store } from '../../../features/store/store';
import { allocate } from '../../../numeric/memory';
import { Row } from '../../../numeric/simd';
import { Floats, Ints, Vector } from '../../../numeric/vector';
import { MAX_ENTRIES, Polytope } from '../../../structures/polytope';
import { Problem } from '../problem';

/** Stands in for the size of an empty row or column, whose step may be any. */
export const TINY: f32 = 1e-20;
/** A variable that rests at a bound keeps this share of its reach at each restart, which frees steps for the others. */
const REACH_DECAY: f32 = 0.25;
const LEAST_REACH: f32 = 0.02;

@unmanaged
@final
class Entry {
  /** In bytes. */
  index: u32;
  coefficient: f32;
}

@unmanaged
@final
class Variable {
  value: f32;
  /** Where the last restart left it, and where the last step led. */
  anchor: f32;
  stepped: f32;
  /** The sums of its column of |F·M| and of |A|. */
  featureSize: f32;
  rowSize: f32;
  /** Its step is longer by this factor, and counts for as much more in the sizes of rows and weights. */
  reach: f32;
  entryCount: i32;
}

@unmanaged
@final
class Multiplier {
  value: f32;
  anchor: f32;
  stepped: f32;
  /** The sum of its row of |A|·reach. */
  size: f32;
  bound: f32;
  /** 0 for an inequality, and otherwise −∞. */
  floor: f32;
}

/** One example. Its variables, multipliers and entries follow it in memory, in that order. */
@unmanaged
@final
class Block {
  variables: usize;
  multipliers: usize;
  entries: usize;
}

const BLOCK_BYTES = 16;
const VARIABLE_BYTES = 28;
const MULTIPLIER_BYTES = 24;
const ENTRY_BYTES = 8;

export class Polytopes {
  /** How far w and ν move for a unit move of z. They weigh the three kinds of step against each other. */
  weightScale: f32 = 0.1;
  multiplierScale: f32 = 1;
  /** The steps since this was last zeroed, squared, in the norm that the step sizes define. */
  squaredStep: f64 = 0;
  /** What `restart` adds to: squared distances from the old anchors, weighed by cost and by each kind of size. */
  movedByFeatures: f64 = 0;
  movedByRows: f64 = 0;
  multipliersMoved: f64 = 0;

  private readonly store: Store;
  private readonly blocks: Vector<usize> = new Vector<usize>();
  /** Over an example's parts and rows. */
  private readonly prices: Floats = new Floats();
  private readonly totals: Floats = new Floats();
  private readonly point: Floats = new Floats();
  private readonly polytope: Polytope = new Polytope();
  private readonly cursors: Ints = new Ints();

  /** Refuses a problem that is too large before it has taken the memory. */
  constructor(private readonly problem: Problem) {
    this.store = problem.store;
    this.blocks.zeros(problem.store.exampleCount);
    for (let i = 0; i < problem.examples.length; i++) {
      this.polytope.clear();
      problem.structure.describe(problem.examples[i], this.polytope);
      this.polytope.room -= this.polytope.entryCount;
    }
    this.polytope.room = MAX_ENTRIES;
  }

  /** Reads the example's polytope. */
  add(example: i32): void {
    const polytope = this.polytope;
    polytope.clear();
    this.problem.structure.describe(example, polytope);
    const variableBytes = polytope.variableCount * VARIABLE_BYTES;
    const multiplierBytes = polytope.rowCount * MULTIPLIER_BYTES;
    const bytes = <i64>BLOCK_BYTES + variableBytes + multiplierBytes + polytope.entryCount * ENTRY_BYTES;
    const address = allocate(bytes);
    memory.fill(address, 0, <usize>bytes);
    this.blocks[example] = address;
    const block = changetype<Block>(address);
    block.variables = address + BLOCK_BYTES;
    block.multipliers = block.variables + variableBytes;
    block.entries = block.multipliers + multiplierBytes;
    for (let i = 0; i < polytope.columns.length; i++)
      Polytopes.variable(block, polytope.columns[i]).entryCount++;
    this.addParts(example, block);
    this.addRows(this.store.partCount(example), block);
  }

  /**
   * Steps z up its gradient at `scores`, to z′, and ν down its own at 2z′ − z. Each then goes to its reflection,
   * drawn a share `pull` back to its anchor. Returns M·(2z′ − z), a vector over the parts.
   */
  step(example: i32, scores: usize, pull: f32): usize {
    const block = changetype<Block>(this.blocks[example]);
    const partCount = this.store.partCount(example);
    const count = partCount + <i32>(block.entries - block.multipliers) / MULTIPLIER_BYTES;
    const prices = this.prices.resize(count);
    const totals = this.totals.zeros(count);
    const weightScale = this.weightScale;
    const multiplierScale = this.multiplierScale;
    memory.copy(prices, scores, Row.bytes(partCount));
    for (let i = partCount; i < count; i++)
      Row.set(prices, i, Polytopes.multiplier(block, i - partCount).value);
    let squaredStep: f64 = 0;
    let end = block.entries;
    for (let at = block.variables, last = block.multipliers; at < last; at += VARIABLE_BYTES) {
      const z = changetype<Variable>(at);
      const first = end;
      end += z.entryCount * ENTRY_BYTES;
      let gradient: f32 = 0;
      for (let entry = first; entry < end; entry += ENTRY_BYTES)
        gradient += changetype<Entry>(entry).coefficient * load<f32>(prices + changetype<Entry>(entry).index);
      // Most variables rest at 0.
      if (gradient <= 0 && (load<u64>(at) | load<u32>(at, 8)) == 0) continue;
      const size = (weightScale * z.featureSize + multiplierScale * z.rowSize + TINY) / z.reach;
      const stepped = min<f32>(1, max<f32>(0, z.value + gradient / size));
      const change = stepped - z.value;
      const reflected = stepped + change;
      squaredStep += size * change * change;
      z.stepped = stepped;
      z.value = reflected + pull * (z.anchor - reflected);
      for (let entry = first; entry < end; entry += ENTRY_BYTES) {
        const total = totals + changetype<Entry>(entry).index;
        store<f32>(total, load<f32>(total) + changetype<Entry>(entry).coefficient * reflected);
      }
    }
    for (let i = partCount; i < count; i++) {
      const nu = Polytopes.multiplier(block, i - partCount);
      const rate = multiplierScale / nu.size;
      nu.stepped = max(nu.floor, nu.value - rate * (Row.get(totals, i) + nu.bound));
      const change = nu.stepped - nu.value;
      const reflected = nu.stepped + change;
      squaredStep += (change * change) / rate;
      nu.value = reflected + pull * (nu.anchor - reflected);
    }
    this.squaredStep += this.problem.cost(example) * squaredStep;
    return totals;
  }

  /** Returns M·z for a point z of the polytope that is near the last step. */
  repair(example: i32): usize {
    const block = changetype<Block>(this.blocks[example]);
    const count = <i32>(block.multipliers - block.variables) / VARIABLE_BYTES;
    const point = this.point.resize(count);
    for (let v = 0; v < count; v++) Row.set(point, v, Polytopes.variable(block, v).stepped);
    this.problem.structure.repair(example, point);
    const partCount = this.store.partCount(example);
    const totals = this.totals.zeros(partCount);
    // A shared table sums many variables, and the dual needs every digit.
    const sums = this.prices.zeros(2 * partCount);
    let at = block.entries;
    for (let v = 0; v < count; v++) {
      for (let left = Polytopes.variable(block, v).entryCount; left > 0; left--, at += ENTRY_BYTES) {
        const index = <usize>changetype<Entry>(at).index;
        if (index < Row.bytes(partCount))
          store<f64>(sums + 2 * index, load<f64>(sums + 2 * index) + Row.get(point, v));
      }
    }
    for (let part = 0; part < partCount; part++) Row.set(totals, part, <f32>load<f64>(sums + 8 * part));
    return totals;
  }

  /**
   * Moves the example's point and anchor to the last step, and gives each variable its reach for the next run.
   * Returns the reach of each part.
   */
  restart(example: i32): usize {
    const block = changetype<Block>(this.blocks[example]);
    const cost = this.problem.cost(example);
    const partCount = this.store.partCount(example);
    const count = partCount + <i32>(block.entries - block.multipliers) / MULTIPLIER_BYTES;
    const totals = this.totals.zeros(count);
    let entry = block.entries;
    for (let at = block.variables; at < block.multipliers; at += VARIABLE_BYTES) {
      const z = changetype<Variable>(at);
      const move = <f64>(z.stepped - z.anchor);
      z.value = z.anchor = z.stepped;
      const looseness = max(<f32>abs(move), min(z.value, 1 - z.value));
      z.reach = max(sqrt(looseness), max(LEAST_REACH, REACH_DECAY * z.reach));
      this.movedByFeatures += (cost * z.featureSize * move * move) / z.reach;
      this.movedByRows += (cost * z.rowSize * move * move) / z.reach;
      for (const end = entry + z.entryCount * ENTRY_BYTES; entry < end; entry += ENTRY_BYTES) {
        const total = totals + changetype<Entry>(entry).index;
        store<f32>(total, load<f32>(total) + abs(changetype<Entry>(entry).coefficient) * z.reach);
      }
    }
    for (let i = partCount; i < count; i++) {
      const nu = Polytopes.multiplier(block, i - partCount);
      const move = <f64>(nu.stepped - nu.anchor);
      nu.value = nu.anchor = nu.stepped;
      nu.size = Row.get(totals, i) + TINY;
      this.multipliersMoved += cost * nu.size * move * move;
    }
    return totals;
  }

  private static variable(block: Block, index: i32): Variable {
    return changetype<Variable>(block.variables + index * VARIABLE_BYTES);
  }

  private static multiplier(block: Block, index: i32): Multiplier {
    return changetype<Multiplier>(block.multipliers + index * MULTIPLIER_BYTES);
  }

  /** Starts each column with its parts, and leaves `cursors` where its rows are to go. */
  private addParts(example: i32, block: Block): void {
    const store = this.store;
    const polytope = this.polytope;
    const sizes = this.prices.resize(store.partCount(example));
    for (let site = store.firstSite(example); site < store.firstSite(example + 1); site++) {
      const width = store.open(site).width;
      let size: f32 = 0;
      for (let i = 0; i < store.count; i++) size += abs(store.value(i));
      Row.fill(sizes + Row.bytes(store.site(site).offset), size, width);
    }
    this.cursors.resize(polytope.variableCount);
    for (let v = 0, first = 0; v < polytope.variableCount; v++) {
      const z = Polytopes.variable(block, v);
      this.cursors[v] = first;
      z.reach = 1;
      for (let i = polytope.partStarts[v]; i < polytope.partStarts[v + 1]; i++) {
        const part = polytope.parts[i];
        this.addEntry(block, v, part, 1);
        z.entryCount++;
        z.featureSize += Row.get(sizes, part);
      }
      first += z.entryCount;
    }
  }

  private addRows(partCount: i32, block: Block): void {
    const polytope = this.polytope;
    for (let row = 0; row < polytope.rowCount; row++) {
      const nu = Polytopes.multiplier(block, row);
      nu.bound = polytope.bounds[row];
      nu.floor = polytope.isInequality[row] ? 0 : -Infinity;
      for (let i = polytope.rowStarts[row]; i < polytope.rowStarts[row + 1]; i++) {
        const coefficient = polytope.coefficients[i];
        this.addEntry(block, polytope.columns[i], partCount + row, -coefficient);
        Polytopes.variable(block, polytope.columns[i]).rowSize += abs(coefficient);
      }
    }
  }

  private addEntry(block: Block, variable: i32, index: i32, coefficient: f32): void {
    const entry = changetype<Entry>(block.entries + this.cursors[variable] * ENTRY_BYTES);
    this.cursors[variable] += 1;
    entry.index = <u32>Row.bytes(index);
    entry.coefficient = coefficient;
  }
}
