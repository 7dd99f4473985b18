/** A parsed YAML mapping or JSON object. */
export type Fields = Record<string, unknown>;

export function isMapping(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** `key:` with nothing after it means the same as no key. */
export function withoutNulls(data: Fields): Fields {
  if (!Object.values(data).includes(null)) return { ...data };
  return Object.fromEntries(Object.entries(data).filter(([, value]) => value !== null));
}

/** The text of a field, trimmed. Empty for any other value. */
export function textField(value: unknown): string {
  return typeof value === "string" ? value.trim() : "";
}

/** A field's own fields. Empty for any other value. */
export function mappingField(value: unknown): Fields {
  return isMapping(value) ? value : {};
}

/** The mappings in a list. Empty for any other value. */
export function mappings(list: unknown): Fields[] {
  return Array.isArray(list) ? list.filter(isMapping) : [];
}

/** The value at a path of keys. */
export function valueAt(data: unknown, path: string[]): unknown {
  return path.reduce((value, key) => (isMapping(value) && Object.hasOwn(value, key) ? value[key] : undefined), data);
}

/** The list of ids at a path of keys, in data that a schema has checked. */
export function idsAt(data: unknown, path: string[]): string[] {
  return (valueAt(data, path) as string[] | undefined) ?? [];
}

/** A copy of a value with `change` applied to every string in it. */
export function mapStrings(value: unknown, change: (text: string) => string): unknown {
  if (typeof value === "string") return change(value);
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, change));
  if (!isMapping(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, mapStrings(item, change)]));
}
