import { Archive } from '../../../numeric/archive';
import { Records } from '../../../numeric/records';
import { Ints } from '../../../numeric/vector';

/** A state that an example gets wrong with a share of its cost. */
@unmanaged
@final
class Rival {
  state: i32;
  share: f32;
  /** ‖x‖², over the attributes that may have a weight for this state. */
  norm: f32;
}

/** One cache line: a count of words, and room for five rivals. */
const RECORD_WORDS = 16;

/** The rivals of every example, in no order. Changes to those of the open one last only if they are saved. */
export class Rivals extends Records<Rival> {
  private readonly records: Ints = new Ints();
  /** For the examples whose rivals have outgrown their record. */
  private readonly overflows: (Ints | null)[] = [];

  constructor(exampleCount: i32) {
    super();
    this.records.zeros(RECORD_WORDS * exampleCount);
    this.words.reserve(RECORD_WORDS);
    for (let example = 0; example < exampleCount; example++) this.overflows.push(null);
  }

  /** The words that the example's rivals take. */
  sizeOf(example: i32): i32 {
    return this.records[RECORD_WORDS * example];
  }

  open(example: i32): void {
    const size = this.sizeOf(example);
    this.words.length = size < RECORD_WORDS ? size : 0;
    if (size < RECORD_WORDS) Rivals.copyRecord(this.words.data, this.records.at(RECORD_WORDS * example + 1));
    else this.words.append(changetype<Ints>(this.overflows[example]).data, size);
  }

  save(example: i32): void {
    const size = this.words.length;
    this.records[RECORD_WORDS * example] = size;
    if (size < RECORD_WORDS) {
      Rivals.copyRecord(this.records.at(RECORD_WORDS * example + 1), this.words.data);
      return;
    }
    if (!this.overflows[example]) this.overflows[example] = new Ints();
    changetype<Ints>(this.overflows[example]).copyOf(this.words.data, size);
  }

  transfer(example: i32, archive: Archive): void {
    this.open(example);
    archive.vector<i32>(this.words);
    this.save(example);
  }

  /** Fifteen words, without the call that `memory.copy` is. */
  @inline
  private static copyRecord(to: usize, from: usize): void {
    v128.store(to, v128.load(from));
    v128.store(to, v128.load(from, 16), 16);
    v128.store(to, v128.load(from, 32), 32);
    v128.store(to, v128.load(from, 44), 44);
  }
}
