/** From the colon after a URL's user name, or from the start of what lacks a scheme, to its last `@`. */
const CREDENTIALS = /^(?:--?[\w.-]+=)?(?:[\w+.-]+:\/\/(.+)|(.*:.+))@/s;

/** Messages quote arguments, and a URL in the wrong place, or after a misspelt flag, still holds its password. */
export function hidePasswords(message: string, args: readonly string[] = process.argv.slice(2)): string {
  const secrets = args.flatMap((argument) => CREDENTIALS.exec(argument)?.slice(1).filter(Boolean) ?? []);
  return secrets
    .flatMap((secret) => [secret, JSON.stringify(secret).slice(1, -1)])
    .reduce((text, secret) => text.replaceAll(`${secret}@`, '***@'), message)
    .replace(/(rediss?:\/\/)[^@\n]*…/g, '$1…');
}
