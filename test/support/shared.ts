import { inject } from "vitest";

/** Calls one of the services in services.mjs. */
export async function callService(name: "database" | "type-check", body = "") {
  const response = await fetch(`${inject("services")}/${name}`, { method: "POST", body });
  const text = await response.text();
  if (!response.ok) throw new Error(text);
  return text;
}
