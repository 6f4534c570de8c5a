// Measurements that need a process of their own, for cold code or for a peak of memory.
import { fromRoot } from './paths';
import { tell } from './report';
import { run } from './run';

type JobTable = Record<string, (...values: never[]) => Promise<unknown>>;

/** Runs a script of this repository under the present Node and its flags, and parses the JSON that it prints. */
const runScript = <Answer>(script: string, ...args: string[]): Answer =>
  JSON.parse(run([process.execPath, ...process.execArgv, fromRoot(script), ...args]));

/** Calls the jobs of a script that ends with `answerJob`, each in a new process. */
export const jobsOf =
  <Jobs extends JobTable>(script: string) =>
  <Name extends keyof Jobs & string>(
    name: Name,
    ...values: Parameters<Jobs[Name]>
  ): Awaited<ReturnType<Jobs[Name]>> => {
    const job = [name, JSON.stringify(values)];
    tell(`Running ${job.join(' ')}`);
    return runScript(script, ...job);
  };

/** Does the job that the command line names, and prints its result. */
export async function answerJob(jobs: JobTable): Promise<void> {
  const [name, json] = process.argv.slice(2);
  console.log(JSON.stringify(await jobs[name](...(JSON.parse(json) as never[]))));
}
