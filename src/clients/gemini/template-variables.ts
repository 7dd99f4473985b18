/** Gemini takes this, in an agent's body, for an input, and fails when the agent is called. There is no escape. */
export const TEMPLATE_VARIABLE = /\$\{(\w+)\}/g;

/** Each in a spelling that means the same: in a shell for a name in capitals, and otherwise in JavaScript. */
export function withoutVariables(body: string): string {
  return body.replace(TEMPLATE_VARIABLE, (_, word: string) =>
    word === word.toUpperCase() ? `\${${word}:-}` : `\${ ${word} }`,
  );
}
