import { toDelimited } from "./delimited.mjs";

export const routes = {
  "GET /orders": (db) => db.orders(),
  "GET /stock/download": (db) => toDelimited(db.stock().map(({ sku, count }) => [sku, count])),
};
