import { findUser } from "./users.mjs";

export function invoiceAddress(order) {
  try {
    return findUser(order.userId).address;
  } catch (error) {
    if (error instanceof RangeError) return "Account closed";
    throw error;
  }
}
