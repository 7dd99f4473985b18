import { fork } from "node:child_process";
import { once } from "node:events";

export default async function setup({ provide }) {
  const services = fork(new URL("services.mjs", import.meta.url), { execArgv: [] });
  const [url] = await once(services, "message");
  provide("services", url);
  return async () => {
    services.disconnect();
    await once(services, "exit");
  };
}
