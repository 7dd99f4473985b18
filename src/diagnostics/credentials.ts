/** What precedes the host of a URL. A password may hold a `/`, but `host:8080/a@b` has none. */
const USER_INFO = /(?<=\b([a-z+]{1,12}):\/\/)(?:[^\s/:@"']{0,500}:(?!\d*\/)[^\s"']{1,2000}|[^\s/"']{1,2000})@/gi;
const SECRET_PARAMETER = /(?<=:\/\/[^\s?"']{1,500}\?[^\s"']{0,500}?(?:token|key|secret|password)=)[^\s&#"']+/gi;

/** `text` without the passwords and tokens of its URLs. `cover` returns the replacement for each. */
export function hideCredentials(text: string, cover: (secret: string) => string = () => ""): string {
  if (!text.includes("://")) return text;
  // In an HTTP URL the user name may be a token. In other schemes a user name alone is part of the address.
  const isSecret = (info: string, scheme: string): boolean => /https?$/i.test(scheme) || info.includes(":");
  const plain = text.replace(USER_INFO, (info, scheme) => (isSecret(info, scheme) ? cover(info) : info));
  return plain.includes("?") ? plain.replace(SECRET_PARAMETER, (secret) => cover(secret)) : plain;
}

/** How the keys of some well-known services start. */
export const KNOWN_FORM =
  /(?<![\w-])(?:gh[pousr]_\w{20}|github_pat_\w{20}|glpat-[\w-]{20}|sk-[\w-]{20}|[rs]k_live_\w{16}|xox[abprs]-[\w-]{10}|AKIA[A-Z\d]{16}|AIza[\w-]{30})/;
/** What follows a secret's name or flag, or `Bearer`. It ends at shell syntax, so that no command is hidden with it. */
const NAMED_VALUE =
  /(?<=(?:(?:token|secret|passw(?:or)?d|credentials?|key|authorization|_pat)["']?[=:] ?["']?|(?:^|\s)--?[\w-]{0,40}(?:token|secret|password|key) ["']?|\b(?:Bearer|Basic) ))(?!Bearer |Basic )[\w.~+/=@%!*^#-]+/gi;

/** A command or a setting that is to be shown, with each part that looks like a secret covered. */
export function hideSecrets(text: string, cover?: (secret: string) => string): string {
  const known = new RegExp(`${KNOWN_FORM.source}[\\w-]*`, "g");
  const stars = cover ?? (() => "***");
  return hideCredentials(text, cover).replace(known, stars).replace(NAMED_VALUE, stars);
}
