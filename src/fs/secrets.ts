const SECRET_NAMES = [
  /\.env(?:\..+)?|.+\.env|\.envrc|\.dev\.vars/,
  /id_(?:rsa|dsa|ecdsa|ed25519)(?:_sk)?|.+\.(?:p12|pfx|ppk|jks|keystore|kdbx)/,
  /[._]netrc|\.pgpass|\.pypirc|\.npmrc|\.htpasswd|\.git-credentials|.+\.tfstate/,
  /\.?(?:credentials|secrets?)(?:\.(?:json|ya?ml|toml|ini|txt))?|(?:client_secret|service[-_]account).*\.json/,
];
const SECRET = new RegExp(`(?:^|/)(?:${SECRET_NAMES.map(({ source }) => source).join("|")})$`, "i");
const SAMPLE = /(?:^|[/._-])(?:example|sample|template|dist|defaults?)(?:\.[^/]*)?$/i;

/** Whether a file's name is one under which keys and passwords are kept. */
export function hasSecretName(path: string): boolean {
  return SECRET.test(path) && !SAMPLE.test(path);
}

/** Whether it holds a key in PEM form, and not just the words that start one. */
export function holdsPrivateKey(bytes: Buffer): boolean {
  return (
    bytes.includes("PRIVATE KEY") &&
    /-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----[^.]{0,200}?[A-Za-z0-9+/]{60}/.test(bytes.toString("latin1"))
  );
}
