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
