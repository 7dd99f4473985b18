import { setTimeout } from "node:timers/promises";

export async function retry(work, { attempts = 5, delayMs = 200 } = {}) {
  for (let attempt = 1; ; attempt++) {
    try {
      return await work();
    } catch (error) {
      if (attempt >= attempts) throw error;
      await setTimeout(delayMs);
    }
  }
}
