import { Command } from 'commander';
import { expect, test } from 'vitest';
import { addOptionFlags, givenOptions } from '../../src/cli/flags/option-flags';

const number = { type: 'number', min: 0, max: 9, help: '', default: 1 };
const specs = {
  C: number,
  l1: number,
  maxPasses: { ...number, type: 'integer' },
  bias: { type: 'boolean', help: '', default: true },
  labels: { type: 'labels', help: '' },
  costs: { type: 'record', help: '' },
  prior: {
    type: 'group',
    help: '',
    members: { kind: { type: 'choice', choices: ['laplace'], help: '' }, stepSize: number },
  },
};

function parse(line) {
  const command = new Command().exitOverride().configureOutput({ writeErr: () => {} });
  addOptionFlags(command, specs);
  return givenOptions(command.parse(line.split(' ').filter(Boolean), { from: 'user' }), specs);
}

test.each([
  ['', {}],
  ['-C 1e-2 --l1=0 --max-passes 3', { C: 0.01, l1: 0, maxPasses: 3 }],
  ['--bias', { bias: true }],
  ['--no-bias', { bias: false }],
  ['--labels B,I,O', { labels: ['B', 'I', 'O'] }],
  ['--labels [",","."]', { labels: [',', '.'] }],
  ['--costs {"B":2}', { costs: { B: 2 } }],
  ['--prior.kind laplace --prior.step-size 2', { prior: { kind: 'laplace', stepSize: 2 } }],
])('%j gives only the options that it names', (line, options) => expect(parse(line)).toEqual(options));

test.each(['-C 0,1', '--l1=', '--costs {B:2}'])('%s is refused', (line) => {
  expect(() => parse(line)).toThrow(/It must be/);
});
