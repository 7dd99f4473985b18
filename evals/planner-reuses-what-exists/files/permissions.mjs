// A route that is not listed here answers 403.
export const roles = {
  "GET /orders": ["sales", "admin"],
  "GET /stock/download": ["admin"],
};
