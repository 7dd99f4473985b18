import { loadKinds } from "../../src/kinds/catalogue.js";
import { configSchema } from "../../src/project/config.js";

/** The schema of each YAML file that users write, by the file's name. */
export async function schemas() {
  const ofKinds = (await loadKinds()).flatMap(({ name, schema }) => (schema ? [[name, schema()]] : []));
  return { config: configSchema, ...Object.fromEntries(ofKinds) };
}
